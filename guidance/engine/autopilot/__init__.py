"""
Doing steps for someone, on the same engine and checks that guide them.

orders    what would have to be done on a screen; a part of perception
subjects  whether the record on screen is the one that is meant
dialogs   the browser's own question, as it has to read in this run
held_requests  what becomes of a write that a reading step tried
flight    when to act, ask or hand over; a part of the rules
"""

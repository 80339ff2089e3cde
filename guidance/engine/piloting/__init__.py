"""
Doing steps for someone, on the same engine and checks that guide them.

orders    what would have to be done on a screen; a part of perception
subjects  whether the record on screen is the one that is meant
effects   what it takes to believe that an act has worked
flight    when to act, ask or hand over; a part of the rules
"""

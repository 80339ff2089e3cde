"""
The agent's decisions, with no Django and no model.

page      a screen in few characters; relevance says which elements deserve them
prompt    all that the model is told, within a fixed size
calls     what it may answer, and whether that fits the screen that it saw
orders    what a call comes to on the screen as it is now: an act, a request for approval, or a handover
effects   what a step has changed, and whether a quotation shows that the task is done
progress  loops and stalls
rules     from one state to the next
"""

"""
What the person does in desktop apps, for a recording or a run.

lookout   keeps a standing picture and reading of the windows that they may use next
sights    those, and which of them still holds for a click
gestures  turns input into clicks, keys and entries, each with the control as it was before
privacy   what is not watched, and what is masked
"""

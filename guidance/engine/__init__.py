"""
The engine. Pure: no Django, no clock, no I/O.

`perception.observe` states what a screen means for the current step, and `rules.advance` decides what follows.
Only the observation is logged, so a run replays the same however the resolver changes later.
"""

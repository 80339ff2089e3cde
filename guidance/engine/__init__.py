"""
The engine. Pure: no Django, no clock, no I/O.

`perception.observe` says what a screen means for the current step; `rules.advance` decides what follows.
Only the observation is logged, so a run replays the same however the resolver changes later.
"""

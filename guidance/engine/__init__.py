"""
The engine, which is pure: no Django, no clock, no I/O.

`perception.observe` turns a screen into an observation, and `transitions.advance` decides what follows.
Only the observation is logged, so a run replays the same however the resolver changes later.
Logs and snapshots store these documents, so a renamed field keeps its stored name as an alias.
"""

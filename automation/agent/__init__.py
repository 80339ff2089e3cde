"""The agent: a model proposes one call at a time towards a goal, and the autopilot's guards decide."""

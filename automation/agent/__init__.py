"""Takes a task in words. A model proposes one call at a time, and the autopilot's rules decide."""

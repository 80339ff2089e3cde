"""The autopilot. Its `planner` and guards are part of perception; its `transitions` decide when to act."""

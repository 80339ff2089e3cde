"""The agent's decisions, as pure functions with no Django and no model. Start with `transitions`."""

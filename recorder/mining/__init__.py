"""From a list of actions to named workflows. Pure: no Django, no model."""

"""Mining: from a list of actions to named workflows. It uses neither Django nor a model."""

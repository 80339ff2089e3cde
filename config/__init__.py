"""Settings, routes and entry points: the one package that knows all the others."""

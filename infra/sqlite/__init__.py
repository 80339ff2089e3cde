"""Django's SQLite back end, with a pool."""

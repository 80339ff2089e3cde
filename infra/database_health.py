from django.db import Error, connection

# Less than a balancer or a scraper waits. A request waits longer for its connection.
PROBE_SECONDS = 2


def is_reachable() -> bool:
    try:
        with connection.wrap_database_errors:
            if pool := getattr(connection, "pool", None):
                pool.open()
                with pool.connection(timeout=PROBE_SECONDS) as lent:
                    lent.execute("SELECT 1")
            else:
                connection.ensure_connection()
    except Error:
        return False
    return True

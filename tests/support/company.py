"""Stepmark as a company runs it: two servers and two workers behind nginx, on PostgreSQL and Redis."""

import signal
from contextlib import ExitStack, contextmanager

import redis as redis_client

from tests.support.processes import answers, free_port
from tests.support.server import Stepmark
from tests.support.services import nginx, postgres, redis

# Python loads this at its start. While the flag is there, the disk is full for every file that is stored.
FULL_DISK = """
import errno, os
real = os.fsync
def fsync(file):
    if os.path.exists({flag!r}):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
    real(file)
os.fsync = fsync
"""


class Company(Stepmark):
    """Its `url` is nginx's."""

    def __init__(self, folder, stack, cluster, **environment):
        self.postgres, self.redis = stack.enter_context(postgres(cluster)), stack.enter_context(redis(folder))
        self.full = folder / "disk-is-full"
        (hooks := folder / "hooks").mkdir()
        (hooks / "sitecustomize.py").write_text(FULL_DISK.format(flag=str(self.full)))
        own = {"DATABASE_URL": self.postgres.url, "REDIS_URL": self.redis.url, "PYTHONPATH": str(hooks)}
        super().__init__(folder, **own | environment)
        self.options["env"]["STEPMARK_URL"] = self.url
        self.ports, self.stack = [free_port(), free_port()], stack

    def open(self):
        self.servers, self.workers = [self.spawn("serve", "--port", each) for each in self.ports], []
        self.stack.callback(lambda: [each.kill() for each in (*self.servers, *self.workers)])
        self.workers += [self.spawn("worker") for _ in range(2)]
        self.await_servers()
        self.nginx = self.stack.enter_context(nginx(self.folder, self.port, self.ports))
        return self

    def await_servers(self):
        for server, port in zip(self.servers, self.ports, strict=True):
            server.wait_until(lambda port=port: answers(f"http://127.0.0.1:{port}/healthz"))

    @property
    def log(self):
        return self.servers[0].output + self.workers[0].output

    def kill_a_server(self, which, meanwhile):
        self.servers[which].kill()
        meanwhile()
        self.servers[which] = self.spawn("serve", "--port", self.ports[which])
        self.await_servers()

    def kill_a_worker(self, which, meanwhile):
        self.workers[which].kill()
        meanwhile()
        self.workers[which] = self.spawn("worker")

    def kill_redis(self, which, meanwhile):
        _interrupt(self.redis, signal.SIGKILL, meanwhile)

    def empty_redis(self, which, meanwhile):
        with redis_client.from_url(self.redis.url) as client:
            client.flushall()

    def restart_postgres(self, which, meanwhile):
        """Cleanly, or as after a crash."""
        _interrupt(self.postgres, (signal.SIGINT, signal.SIGQUIT)[which], meanwhile)

    def cut_the_sockets(self, which, meanwhile):
        _interrupt(self.nginx, signal.SIGKILL, meanwhile)

    def fill_the_disk(self, which, meanwhile):
        self.full.touch()
        meanwhile()
        self.full.unlink()


def _interrupt(service, how, meanwhile):
    service.end(how)
    meanwhile()
    service.start()


@contextmanager
def company(folder, cluster=None, **environment):
    """Not open yet. With no `cluster` to copy, its four processes all set out to migrate."""
    with ExitStack() as stack:
        yield Company(folder, stack, cluster, **environment)

"""A PostgreSQL, a Redis, an S3 and an nginx of the tests' own, from the installed programs."""

import json
import os
import re
import shutil
import signal
import subprocess
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

import boto3
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError

from tests.support.processes import ROOT, Process, answers, free_port, on_path, require, run


class Service:
    """One that can be ended and started again at the same `url`."""

    def __init__(self, url, command, log, is_ready, **options):
        self.url, self._begin, self._is_ready = url, lambda: Process(command, log, **options), is_ready
        self.start()

    def start(self):
        self.process = self._begin()
        self.process.wait_until(self._is_ready)

    def end(self, how=signal.SIGKILL):
        self.process.child.send_signal(how)
        self.process.child.wait()


def succeeds(*command):
    return subprocess.run(list(map(str, command)), capture_output=True).returncode == 0


def postgres_programs():
    installed = [*map(str, sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))), shutil.which("initdb")]
    initdb = require(next(filter(None, installed), None), "On Debian: apt install postgresql")
    return Path(initdb).resolve().parent


@contextmanager
def postgres(copy_of=None):
    """A new cluster, or a copy of that data folder."""
    programs, port = postgres_programs(), free_port()
    # It refuses to run as root.
    account = {"user": "nobody"} if os.geteuid() == 0 else {}
    with tempfile.TemporaryDirectory() as folder:
        data, options = Path(folder, "data"), {"cwd": folder, **account}
        if copy_of:
            shutil.copytree(copy_of, data)
        if account:
            run("chown", "-R", "nobody", folder)
        if not copy_of:
            flags = ["--username=stepmark", "--auth=trust", "--encoding=UTF8", "--no-sync"]
            run(programs / "initdb", data, *flags, **options)
        service = Service(
            f"postgres://stepmark@127.0.0.1:{port}/postgres",
            [programs / "postgres", "-D", data, "-h", "127.0.0.1", "-p", port, "-k", folder, "-F"],
            Path(folder, "log"),
            lambda: succeeds(programs / "pg_isready", "--host=127.0.0.1", f"--port={port}"),
            **options,
        )
        service.data = data
        try:
            yield service
        finally:
            service.end(signal.SIGINT)


@contextmanager
def redis(folder):
    port = free_port()
    command = [on_path("redis-server", "redis-server"), "--bind", "127.0.0.1", "--port", port, "--save", ""]
    url = f"redis://127.0.0.1:{port}/0"
    service = Service(
        url, command, folder / "redis.log", lambda: succeeds("redis-cli", "-p", port, "ping"), cwd=folder
    )
    try:
        yield service
    finally:
        service.end()


@contextmanager
def s3(folder):
    """The variables that name its one bucket."""
    program = shutil.which("weed", path=f"{ROOT}/.cache/seaweedfs/bin:{os.environ['PATH']}")
    require(program, "seaweedfs is missing. micromamba installs it from conda-forge.")
    keys = {"accessKey": "stepmark", "secretKey": "a-secret-of-the-bucket"}
    (data := folder / "seaweedfs").mkdir()
    identity = {"name": "stepmark", "credentials": [keys], "actions": ["Admin", "Read", "List", "Write"]}
    (data / "s3.json").write_text(json.dumps({"identities": [identity]}))
    ports = {
        f"{each}.port{kind}": free_port()
        for each in ("master", "volume", "filer", "s3")
        for kind in ("", ".grpc")
    }
    url = f"http://127.0.0.1:{ports['s3.port']}"
    command = [
        program,
        "server",
        "-s3",
        f"-dir={data}",
        f"-s3.config={data}/s3.json",
        "-ip=127.0.0.1",
        "-ip.bind=127.0.0.1",
    ]
    command += [
        "-master.volumeSizeLimitMB=64",
        "-volume.max=20",
        *(f"-{name}={port}" for name, port in ports.items()),
    ]
    command += ["-master.telemetry=false", "-s3.port.iceberg=0"]
    client = boto3.client(
        "s3",
        "us-east-1",
        endpoint_url=url,
        aws_access_key_id=keys["accessKey"],
        aws_secret_access_key=keys["secretKey"],
        config=Config(retries={"max_attempts": 0}),
    )

    def takes_files():
        with suppress(BotoCoreError, ClientError):
            client.create_bucket(Bucket="stepmark")
        with suppress(BotoCoreError, ClientError):
            return client.put_object(Bucket="stepmark", Key="others/file", Body=b"Not ours")

    service = Service(url, command, folder / "seaweedfs.log", takes_files, cwd=data)
    try:
        yield {
            "STEPMARK_S3_BUCKET": "stepmark",
            "AWS_ENDPOINT_URL": url,
            "AWS_DEFAULT_REGION": "us-east-1",
            "AWS_ACCESS_KEY_ID": keys["accessKey"],
            "AWS_SECRET_ACCESS_KEY": keys["secretKey"],
        }
    finally:
        service.end()


@contextmanager
def nginx(folder, port, upstreams):
    """The manual's own configuration, on other ports and without TLS."""
    program = require(
        shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin"), "On Debian: apt install nginx"
    )
    site = re.sub(r" *ssl_cert.*\n", "", (ROOT / "docs/deploy/nginx.conf").read_text())
    for old, new in zip(("443 ssl", "8001", "8002"), (f"127.0.0.1:{port}", *upstreams), strict=True):
        site = re.sub(rf"\b{old}\b", str(new), site)
    paths = "".join(
        f"{each}_temp_path {folder}/nginx-{each};"
        for each in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    main = f"daemon off; master_process off; pid {folder}/nginx.pid; events {{ worker_connections 4096; }}"
    (config := folder / "nginx.conf").write_text(f"{main} http {{ {paths} {site} }}")
    url = f"http://127.0.0.1:{port}"
    service = Service(
        url, [program, "-e", "stderr", "-c", config], folder / "nginx.log", lambda: answers(f"{url}/livez")
    )
    try:
        yield service
    finally:
        service.end()

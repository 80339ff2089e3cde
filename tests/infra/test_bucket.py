"""Storage in S3, against a server that answers as Amazon documents. `test_backups.py` uses a real one."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from django.core.files.base import ContentFile

from core.errors import Outage
from infra.storage.bucket import BucketStorage


class WithoutListBucket(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def answer(self):
        files, content = self.server.files, self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if self.command == "PUT" and not self.server.refuses_all:
            files[self.path] = content
        is_found = self.path in files and not self.server.refuses_all
        status = self.server.downloads if is_found and self.command == "GET" else 200 if is_found else 403
        body = files[self.path] if status == 200 and self.command != "PUT" else b""
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("ETag", '"1"')
        self.end_headers()
        self.wfile.write(body * (self.command != "HEAD"))

    do_GET = do_HEAD = do_PUT = answer

    def log_message(self, *arguments):
        pass


@pytest.fixture
def bucket():
    with ThreadingHTTPServer(("127.0.0.1", 0), WithoutListBucket) as server:
        server.files, server.refuses_all, server.downloads = {}, False, 200
        address = f"http://127.0.0.1:{server.server_port}"
        server.storage = BucketStorage(bucket_name="b", endpoint_url=address, access_key="a", secret_key="b")
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        server.storage.save("there", ContentFile(b"A picture"))
        yield server
        server.shutdown()


def test_without_the_permission_to_list_a_missing_file_is_still_missing(bucket):
    assert (bucket.storage.open("there").read(), bucket.storage.exists("gone")) == (b"A picture", False)
    with pytest.raises(FileNotFoundError):
        bucket.storage.open("gone")


def test_wrong_keys_make_no_file_look_lost(bucket):
    bucket.refuses_all = True
    for use in (bucket.storage.open, bucket.storage.exists):
        with pytest.raises(Outage):
            use("there")


@pytest.mark.parametrize(("status", "error"), [(500, Outage), (404, FileNotFoundError)])
def test_a_download_that_fails_does_so_at_the_open(bucket, status, error):
    bucket.downloads = status
    with pytest.raises(error):
        bucket.storage.open("there")

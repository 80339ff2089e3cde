import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from boto3.exceptions import Boto3Error
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError
from django.core.files import File
from storages.backends.s3 import S3Storage

from core.errors import Outage
from core.messages import say

logger = logging.getLogger(__name__)
# An empty file that shows whether the keys may read.
MARKER = "stepmark-access-check"


class BucketStorage(S3Storage):
    """Storage in S3. Stepmark serves the files itself, so the bucket stays private."""

    def get_default_settings(self) -> dict[str, Any]:
        config = Config(connect_timeout=5, read_timeout=30, retries={"mode": "standard", "max_attempts": 2})
        return dict(super().get_default_settings()) | {"client_config": config, "file_overwrite": False}

    def save(self, name: str | None, content: Any, max_length: int | None = None) -> str:
        with _errors_as_outage():
            return str(super().save(name, content, max_length))

    def _open(self, name: str, mode: str = "rb") -> File:
        with _errors_as_outage():
            try:
                opened: File = super()._open(name, mode)
                # Download now. django-storages would fail at the first read, where no caller expects it.
                return opened.open()
            except ClientError as error:
                if _status(error) == 404 or (_status(error) == 403 and self._hides_missing_files()):
                    raise FileNotFoundError(name) from None
                raise

    def exists(self, name: str) -> bool:
        with _errors_as_outage():
            try:
                return bool(super().exists(name))
            except ClientError as error:
                if _status(error) == 403 and self._hides_missing_files():
                    return False
                raise

    def delete(self, name: str) -> None:
        with _errors_as_outage():
            super().delete(name)

    def listdir(self, name: str) -> Any:
        with _errors_as_outage():
            return super().listdir(name)

    def _hides_missing_files(self) -> bool:
        """Whether a 403 means that a file is missing, as it does without the permission `s3:ListBucket`.

        Wrong keys get a 403 too, and must never make stored files look lost. So a file that is there has to
        be readable, and listing has to be refused.
        """
        client, marker = self.connection.meta.client, {"Bucket": self.bucket.name, "Key": MARKER}
        try:
            client.head_object(**marker)
        except ClientError:
            client.put_object(**marker, Body=b"")
            client.head_object(**marker)
        try:
            client.list_objects_v2(Bucket=self.bucket.name, MaxKeys=1)
        except ClientError as error:
            return _status(error) == 403
        return False


def _status(error: ClientError) -> int:
    return int(error.response["ResponseMetadata"]["HTTPStatusCode"])


@contextmanager
def _errors_as_outage() -> Iterator[None]:
    try:
        yield
    except (Boto3Error, BotoCoreError, ClientError) as error:
        logger.error("S3 failed: %s", error)
        raise Outage(say("The server cannot reach its files. Try again later.")) from None

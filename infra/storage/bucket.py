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
            opened: File = super()._open(name, mode)
            return opened


@contextmanager
def _errors_as_outage() -> Iterator[None]:
    try:
        yield
    except (Boto3Error, BotoCoreError, ClientError) as error:
        logger.error("S3 failed: %s", error)
        raise Outage(say("The server cannot reach its files. Try again later.")) from None

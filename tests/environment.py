"""A pytest plugin, loaded before Django: no test may touch the developer's own data, database or model."""

import atexit
import ctypes
import gc
import os
import shutil
import sys
import tempfile

import pytest

pytest.register_assert_rewrite("tests.support")

for name in list(os.environ):
    if name.startswith(("STEPMARK_", "OPENAI_")) or name in ("DATABASE_URL", "REDIS_URL"):
        del os.environ[name]

os.environ["STEPMARK_DATA_DIR"] = tempfile.mkdtemp(prefix="stepmark-tests-")
# The tests start Stepmark dozens of times, and without bytecode each start takes three times as long.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False
gc.set_threshold(20_000)  # As `stepmark` does.
# It takes seconds a screenshot, so only its own tests turn it on.
os.environ["STEPMARK_OCR"] = "off"
os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
os.environ["no_proxy"] = ",".join(filter(None, ["127.0.0.1", "localhost", os.environ.get("no_proxy")]))
# Root's Chromium raises its own priority, and then starves the servers that the tests wait for.
if sys.platform == "linux":
    PR_CAPBSET_DROP, CAP_SYS_NICE = 24, 23
    ctypes.CDLL(None).prctl(PR_CAPBSET_DROP, CAP_SYS_NICE, 0, 0, 0)
atexit.register(shutil.rmtree, os.environ["STEPMARK_DATA_DIR"], ignore_errors=True)

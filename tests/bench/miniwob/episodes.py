"""Serves MiniWoB++, starts its episodes and reads their rewards."""

import sys
from contextlib import contextmanager

from tests.support import apps
from tests.support.processes import run
from tests.support.stage import serving

PACKAGE = "miniwob==1.1.*"
BEGIN = """(seed) => {
  Math.seedrandom(String(seed));
  core.EPISODE_MAX_TIME = 600000;
  core.startEpisodeReal();
  return core.getUtterance();
}"""


@contextmanager
def miniwob():
    """Serve MiniWoB++, and yield the Chromium flag that maps `*.test` to it whatever its port."""

    def install(into):
        run(apps.UV, "pip", "install", "--python", sys.executable, "--no-deps", "--target", into, PACKAGE)

    with serving(apps.installed(PACKAGE, install) / "miniwob/html") as port:
        yield f"--host-resolver-rules=MAP *.test 127.0.0.1:{port}, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"


def begin(page, task, seed):
    """Start an episode, and return its instruction. Each task is a site of its own."""
    page.goto(f"http://{task}.test/miniwob/{task}.html")
    return page.evaluate(BEGIN, seed)


def is_rewarded(page):
    return page.evaluate("WOB_RAW_REWARD_GLOBAL") == 1


def is_over(page):
    return page.evaluate("WOB_DONE_GLOBAL")

"""Wagtail 2.16, then 7."""

from functools import partial
from pathlib import Path

from tests.bench.upgrades.scenes import GONE, SAME, App, Scene, click, hover, see
from tests.support import apps

SCENES = [
Scene("Sign in", "login/", [], signed_in=False),
Scene("Dashboard", "", []),
Scene("Pages", "pages/3/", []),
Scene("Edit page", "pages/5/edit/", []),
Scene("Delete page", "pages/5/delete/", []),
Scene("Copy page", "pages/5/copy/", []),
Scene("Images", "images/", []),
Scene("Edit image", "images/2/", []),
Scene("Documents", "documents/", []),
Scene("Users", "users/", []),
Scene("Add redirect", "redirects/add/", []),
]

start = partial(apps.wagtail, seed=Path(__file__).with_name("seeds") / "website.py")
APP = App("Wagtail", ["2.16", "7"], start, apps.sign_in_to_wagtail, SCENES)

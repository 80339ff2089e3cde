"""Builds the browser bundles and puts them in the wheel, so that installing a wheel needs no Node."""

import shutil
import subprocess
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

ASSETS = ["locale", "templates", "static/dist", "extension/dist"]


class BundleHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            return  # A checkout serves these folders in place, and its Makefile builds them.
        npm = shutil.which("npm")
        if npm is None:
            raise RuntimeError("Building Stepmark from source needs Node.js 20 or later, with npm on PATH.")
        if not Path(self.root, "node_modules").is_dir():
            subprocess.run([npm, "ci", "--omit=dev"], cwd=self.root, check=True)
        subprocess.run([npm, "run", "build"], cwd=self.root, check=True)
        build_data["force_include"].update({folder: f"config/assets/{folder}" for folder in ASSETS})

"""Records every case in the old app, and asks the peers for it in the new one.

python -m tests.bench.upgrades.collect OUT.json [APP ...]
"""

import json
import sys
import tempfile
from importlib import import_module
from pathlib import Path

import django
from playwright.sync_api import sync_playwright

from tests.support.processes import free_port

APPS = ["django_admin", "wagtail", "node_red", "notebook", "mlflow"]


def collect(playwright, folder, names=APPS):
    """Return plain data for each scene of each upgrade. One app runs at a time."""
    # What finds Chromium needs Django to be set up, which `main` has yet to do when this module loads.
    from tests.bench.upgrades.visits import answer, record, visit_scenes
    from tests.support.scanning import plain_browser

    results = []
    with plain_browser(playwright) as browser:
        for name in names:
            app, port = import_module(f"tests.bench.upgrades.{name}").APP, free_port()
            old, *newer = app.versions
            recordings = visit_scenes(browser, app, old, folder, port, record)
            for column, version in enumerate(newer):

                def visit(page, scene, column=column, recordings=recordings):
                    return answer(page, scene, recordings[scene.name], column)

                about = {"app": name, "upgrade": f"{app.name} {old} → {version}"}
                answers = visit_scenes(browser, app, version, folder, port, visit)
                results += [about | {"scene": scene} | result for scene, result in answers.items()]
    return results


def main(output, *names):
    import_module("tests.environment")
    django.setup()
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        results = collect(playwright, Path(folder), names or APPS)
    Path(output).write_text(json.dumps(results))


if __name__ == "__main__":
    main(*sys.argv[1:])

"""`make weights` runs this, which rewrites core/resolver/weights.json."""

import json
from random import Random

from tests.support.processes import ROOT
from tests.training.examples import examples_from
from tests.training.fitting import fit_weights
from tests.training.pages import scan_apps

PAGES = ROOT / ".cache/training-apps.json"
WEIGHTS = ROOT / "core/resolver/weights.json"
RELEASES = 1500


def train(folder, without=None):
    """Return the weights, fitted to every scanned app but one."""
    if not PAGES.exists():
        PAGES.write_text(json.dumps(scan_apps(folder)))
    scanned = json.loads(PAGES.read_text())
    pages = [page for app, own in scanned.items() if app != without for page in own if len(page) > 3]
    pool = list({each["name"]: each for page in pages for each in page if each.get("name")}.values())
    random = Random(0)
    examples = [each for _ in range(RELEASES) for each in examples_from(random.choice(pages), pool, random)]
    print(f"Fitting {len(examples)} examples from {len(pages)} pages.")
    return fit_weights(examples)


def test_learning_the_weights(tmp_path):
    table = train(tmp_path)
    rows = ",\n".join(f'    "{name}": {json.dumps(row)}' for name, row in table.pop("signals").items())
    WEIGHTS.write_text(f'{json.dumps(table, indent=2)[:-2]},\n  "signals": {{\n{rows}\n  }}\n}}\n')

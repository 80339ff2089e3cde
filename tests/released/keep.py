"""`make released` saves what later versions are tested on: a backup, a bundle, the extension, the surface."""

import shutil
from pathlib import Path

from tests.released.surface import current_surface
from tests.support.server import Api, Stepmark

SHORT_LIVED = ("/api/v1/uploads/", "/api/v1/inquiries/")


def test_save_the_samples(settings, tmp_path):
    (folder := Path(__file__).with_name(settings.VERSION)).mkdir(exist_ok=True)
    (folder / "surface.txt").write_text("".join(f"{each}\n" for each in sorted(current_surface())))
    shutil.make_archive(folder / "extension", "zip", settings.EXTENSION_DIR)
    with Stepmark(tmp_path) as server:
        token, addresses, ids = server.seeded("api")
        server.run("backup", folder / "backup.zip")
        server.run("export", ids["procedure"], "--format", "bundle", "--output", folder / "bundle.zip")
        api = Api(server.url, token)
        readable = (
            each for each in addresses if each.startswith("/api/v1/") and not each.startswith(SHORT_LIVED)
        )
        answers = {each: api.request("GET", each) for each in readable}
        opened = sorted(each for each, answer in answers.items() if answer.ok)
    (folder / "addresses.txt").write_text("".join(f"{each}\n" for each in opened))

"""Everyday tasks in Debian's MediaWiki, on SQLite."""

import shutil
import tempfile
from contextlib import contextmanager
from pathlib import Path

from PIL import Image

from tests.bench.chores.tasks import Database, link, type_over
from tests.bench.faults.tasks import SqliteApp
from tests.bench.first_contact.redmine import ISSUE as PAGE
from tests.bench.first_contact.redmine import NOTE, TITLE
from tests.bench.first_contact.trials import Task
from tests.support.processes import ROOT, free_port, run
from tests.support.wordpress import php_server

PASSWORD = "a-walk-by-the-sea"
ALL_PAGES, HOME = "/index.php/Special:AllPages", "/index.php/Main_Page"
PICTURES = tuple(Path(tempfile.gettempdir(), each) for each in ("Harbour.png", "Meadow.png"))
SETTINGS = "$wgEnableUploads = true; $wgPingback = false; $wgJobRunRate = 0; $wgRateLimits = [];\n"
SPACED = "replace({}, '_', ' ')"
QUERIES = {
    "page": f"SELECT {SPACED.format('page_title')}, CAST(old_text AS TEXT) AS text FROM page "
    "JOIN slots ON slot_revision_id = page_latest JOIN content ON content_id = slot_content_id "
    "JOIN text ON 'tt:' || old_id = CAST(content_address AS TEXT) "
    "WHERE page_namespace = 0 AND NOT page_is_redirect",
    "watched": f"SELECT {SPACED.format('wl_title')} FROM watchlist WHERE wl_namespace = 0",
    "picture": "SELECT CAST(img_name AS TEXT) FROM image",
    "user": "SELECT CAST(user_name AS TEXT), CAST(user_real_name AS TEXT) AS name FROM user",
}
WATCHED = ["Order toner", "Plan the audit", "Plan the audit again", "Water the plants"]


def draw_pictures():
    for picture, colour in zip(PICTURES, ("navy", "green"), strict=True):
        Image.new("RGB", (80, 60), colour).save(picture)


def search(me, words):
    me.type("#searchInput", words)
    me.press("Enter")


def save_page(me, text):
    type_over(me, "#wpTextbox1", text)
    me.click("#wpSave")
    me.see_selector("#ca-view.selected")


def create_page(me, title, note):
    search(me, title)
    me.click(".mw-search-createlink a.new")
    save_page(me, note)


def find_and_edit(me, page, note):
    search(me, page)
    me.click("#ca-edit a")
    save_page(me, note)


def open_more(me, page):
    me.click(link(me, page, ".mw-allpages-body"))
    me.click("#p-cactions-checkbox")


def delete_page(me, page, note):
    open_more(me, page)
    me.click("#ca-delete a")
    type_over(me, ".oo-ui-textInputWidget [name=wpReason]", note)
    me.click("#wpConfirmB")
    me.see_selector("#mw-returnto")


def move_page(me, page, title):
    open_more(me, page)
    me.click("#ca-move a")
    type_over(me, "#wpNewTitleMain input", title)
    me.click("#movepage [name=wpMove]")
    me.see_selector("#movepage-newlink")


def watch_page(me, page):
    me.click(link(me, page, ".mw-allpages-body"))
    me.click("#ca-watch a")
    me.see_selector("#ca-unwatch")


def unwatch_in_the_list(me, page):
    me.click(me.page.locator(f"[type=checkbox][value='{page}']"), force=True)
    me.click("#mw-content-text [type=submit]")
    me.see_selector("#mw-returnto")


def upload_picture(me, picture, note):
    me.click("#t-upload a")
    me.upload("#wpUploadFile", picture)
    me.type("#wpUploadDescription", note)
    me.click("#mw-upload-form [name=wpUpload]")
    me.see_selector("#file img")


def change_real_name(me, name):
    me.click("#pt-preferences a")
    type_over(me, "#mw-input-wprealname input", name)
    me.click("#prefcontrol button")
    me.see_selector(".mw-notification, .mw-preferences-messagebox")


class MediaWiki(SqliteApp):
    name, other_language, database = "mediawiki", "he", Database("data/wiki.sqlite", QUERIES)
    tasks = [
        Task(
            create_page,
            HOME,
            lambda title, note: {f"page {title}": {"text": note}},
            {"title": TITLE, "note": NOTE},
        ),
        Task(
            find_and_edit,
            HOME,
            lambda page, note: {f"page {page}": {"text": note}},
            {"page": PAGE, "note": NOTE},
        ),
        Task(delete_page, ALL_PAGES, lambda page, note: {f"page {page}": None}, {"page": PAGE, "note": NOTE}),
        Task(
            move_page,
            ALL_PAGES,
            lambda page, title: {f"page {page}": None, f"page {title}": {"text": "Text"}},
            {"page": PAGE, "title": TITLE},
        ),
        Task(watch_page, ALL_PAGES, lambda page: {f"watched {page}": {}}, {"page": PAGE}),
        Task(
            unwatch_in_the_list,
            "/index.php/Special:EditWatchlist",
            lambda page: {f"watched {page}": None},
            {"page": ("Order toner", "Plan the audit")},
        ),
        Task(
            upload_picture,
            HOME,
            lambda picture, note: {f"picture {picture.name}": {}},
            {"picture": PICTURES, "note": NOTE},
        ),
        Task(
            change_real_name,
            HOME,
            lambda name: {"user Admin": {"name": name}},
            {"name": ("Ann Lee", "Bo Chan")},
        ),
    ]

    @contextmanager
    def serve(self):
        run(ROOT / ".ci/programs", "mediawiki", "php-cli", "php-sqlite3", "php-intl", "php-gd")
        tree, port = self.folder / "wiki", free_port()
        own = shutil.ignore_patterns("LocalSettings.php", "extensions", "extensions-core")
        shutil.copytree("/usr/share/mediawiki", tree, ignore=own)
        (tree / "extensions").mkdir()
        options = ["--dbtype=sqlite", "--dbname=wiki", f"--dbpath={self.folder / 'data'}", "--scriptpath="]
        options += [f"--server=http://127.0.0.1:{port}", f"--pass={PASSWORD}", f"--confpath={tree}"]
        run("php", "maintenance/install.php", *options, "Handbook", "Admin", cwd=tree)
        with (tree / "LocalSettings.php").open("a") as settings:
            settings.write(SETTINGS)
            for each in ("watchcreations", "watchdefault", "watchuploads"):
                settings.write(f"$wgDefaultUserOptions['{each}'] = 0;\n")
        for title in self.records:
            (self.folder / title).write_text("Text")
        run(
            "php", "maintenance/importTextFiles.php", *(self.folder / each for each in self.records), cwd=tree
        )
        for title in WATCHED:
            self._sql(
                "INSERT INTO watchlist (wl_user, wl_namespace, wl_title) VALUES (1, 0, ?)",
                title.replace(" ", "_"),
            )
        draw_pictures()
        with php_server(tree, port, HOME):
            yield f"http://127.0.0.1:{port}"

    def _sql(self, statement, *values):
        self.database.write(self.folder, statement, *values)

    def restore(self, name):
        super().restore(name)
        for picture in (self.folder / "wiki/images").rglob("*.png"):
            picture.unlink()

    def sign_in(self, page, origin):
        page.goto(f"{origin}/index.php/Special:UserLogin")
        page.locator("#wpName1").fill("Admin")
        page.locator("#wpPassword1").fill(PASSWORD)
        page.locator("#wpLoginAttempt").click()
        page.locator("#pt-preferences").wait_for()

    def speak(self, language, context):
        self._sql("INSERT INTO user_properties VALUES (1, 'language', ?)", language)

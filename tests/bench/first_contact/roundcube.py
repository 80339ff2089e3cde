"""Everyday tasks in Debian's Roundcube, on SQLite and a Dovecot of its own."""

import getpass
import grp
import imaplib
import os
import shutil
import sqlite3
import tempfile
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from tests.bench.chores.tasks import Database, type_over
from tests.bench.faults.tasks import SqliteApp
from tests.bench.first_contact.redmine import ISSUE as SUBJECT
from tests.bench.first_contact.redmine import NOTE
from tests.bench.first_contact.trials import Task
from tests.support.processes import ROOT, Process, free_port, run
from tests.support.wordpress import php_server

DOVECOT = """protocols = imap
listen = 127.0.0.1
ssl = no
disable_plaintext_auth = no
base_dir = {folder}/run
state_dir = {folder}/run
log_path = /dev/stderr
first_valid_uid = 1
default_internal_user = {user}
default_internal_group = {group}
default_login_user = {user}
mail_location = maildir:{folder}/mail
passdb {{\n driver = static\n args = password=secret\n}}
userdb {{\n driver = static\n args = uid={user} gid={group} home={folder}/mail\n}}
service anvil {{\n chroot =\n}}
service imap-login {{\n chroot =\n inet_listener imap {{\n port = {port}\n }}\n}}
"""
CONFIG = """<?php
$config = ['db_dsnw' => 'sqlite:///{folder}/mail.sqlite3', 'imap_host' => '127.0.0.1:{port}', 'plugins' => [],
  'des_key' => str_repeat('x', 24), 'skin' => 'elastic', 'temp_dir' => '{folder}', 'log_driver' => 'stdout',
  'mail_domain' => 'example.com',
  'session_lifetime' => 600, 'enable_spellcheck' => false,
  'drafts_mbox' => 'Drafts', 'trash_mbox' => 'Trash'];
"""
QUERIES = {
    "contact": "SELECT firstname, surname FROM contacts WHERE NOT del",
    "identity": "SELECT identity_id, signature FROM identities",
    "response": "SELECT name, data FROM responses",
}
CONTACTS = ["Ann Lee", "Anna Lee", "Bo Chan", "Cy Diaz"]
FOLDER = ("Invoices", "Travel")
CARDS = tuple(Path(tempfile.gettempdir(), each) for each in ("Fay.vcf", "Gus.vcf"))
MAIL, BOOK, SETTINGS = "/?_task=mail", "/?_task=addressbook", "/?_task=settings"


def saved(me):
    me.see_selector("#messagestack .confirmation")


def framed(me, selector):
    return me.page.frame_locator("#layout-content iframe").locator(selector)


def card(name):
    first, _, last = name.partition(" ")
    fields = f"N:{last};{first};;;\r\nFN:{name}\r\nEMAIL:{first}@example.com"
    return f"BEGIN:VCARD\r\nVERSION:3.0\r\n{fields}\r\nEND:VCARD"


def message(me, subject):
    return me.page.locator("#messagelist tr", has=me.page.get_by_text(subject, exact=True))


def create_contact(me, first, last):
    me.click("#taskmenu a.contacts")
    me.click("#toolbar-menu a.create:visible")
    me.type(framed(me, "#ff_firstname"), first)
    me.type(framed(me, "#ff_surname"), last)
    me.click(framed(me, ".formbuttons .submit"))
    saved(me)


def find_and_rename(me, contact, last):
    me.type("#searchform", contact)
    me.press("Enter")
    saved(me)
    me.click(me.page.locator("#contacts-table").get_by_text(contact, exact=True))
    me.click(framed(me, ".formbuttons .edit"))
    type_over(me, framed(me, "#ff_surname"), last)
    with me.page.expect_response(
        lambda each: each.request.method == "POST" and not each.url.endswith("search")
    ):
        me.click(framed(me, ".formbuttons .submit"))


def delete_message(me, subject):
    me.click(message(me, subject).locator("span.subject a"))
    me.click("#toolbar-menu a.delete:not(.disabled)")
    saved(me)


def flag_message(me, subject):
    me.click(message(me, subject).locator("span.subject a"))
    me.click("#markmessagemenulink")
    with me.page.expect_response("**_action=mark*"):
        me.click("#markmessage-menu a.flag")


def create_folder(me, name):
    me.click("#settings-menu li.folders a")
    me.click("#toolbar-menu a.create:visible")
    me.type(framed(me, "#_name"), name)
    me.click(framed(me, ".formbuttons .submit"))
    saved(me)


def import_contact(me, file):
    me.click("#toolbar-menu a.import")
    me.upload(me.page.frame_locator(".ui-dialog iframe").locator("#rcmimportfile"), file)
    me.click(".ui-dialog .mainaction")
    me.page.frame_locator(".ui-dialog iframe").locator("#import-stats, .import-stats, p").get_by_text(
        file.stem
    ).wait_for()


def create_response(me, title, note):
    me.click("#settings-menu li.responses a")
    me.click("#toolbar-menu a.create:visible")
    me.type(framed(me, "#ffname"), title)
    me.type(framed(me, "#fftext"), note)
    me.click(framed(me, ".formbuttons .submit"))
    saved(me)


def change_signature(me, note):
    me.click("#settings-menu li.identities a")
    me.click("#identities-table td")
    me.type(framed(me, "#rcmfd_signature"), note)
    me.click(framed(me, ".formbuttons .submit"))
    saved(me)


class Roundcube(SqliteApp):
    name, other_language, database = "roundcube", "pl_PL", Database("mail.sqlite3", QUERIES)
    tasks = [
        Task(
            create_contact,
            MAIL,
            lambda first, last: {f"contact {first}": {"surname": last}},
            {"first": ("Dina", "Edda"), "last": ("Evans", "Frost")},
        ),
        Task(
            find_and_rename,
            BOOK,
            lambda contact, last: {f"contact {contact.split()[0]}": {"surname": last}},
            {"contact": ("Bo Chan", "Cy Diaz"), "last": ("Evans", "Frost")},
        ),
        Task(
            delete_message,
            MAIL,
            lambda subject: {f"message {subject}": {"folder": "Trash"}},
            {"subject": SUBJECT},
        ),
        Task(
            flag_message, MAIL, lambda subject: {f"message {subject}": {"flag": True}}, {"subject": SUBJECT}
        ),
        Task(create_folder, SETTINGS, lambda name: {f"folder {name}": {}}, {"name": FOLDER}),
        Task(
            import_contact, BOOK, lambda file: {f"contact {file.stem}": {"surname": "Gray"}}, {"file": CARDS}
        ),
        Task(
            create_response,
            SETTINGS,
            lambda title, note: {f"response {title}": {"data": note}},
            {"title": ("Thanks", "Sorry"), "note": NOTE},
        ),
        Task(change_signature, SETTINGS, lambda note: {"identity 1": {"signature": note}}, {"note": NOTE}),
    ]

    @contextmanager
    def serve(self):
        run(ROOT / ".ci/programs", "roundcube-core", "roundcube-sqlite3", "dovecot-imapd", "php-cli")
        tree, port, self.imap_port = self.folder / "roundcube", free_port(), free_port()
        shutil.copytree("/usr/share/roundcube", tree, ignore=shutil.ignore_patterns("less.min.js"))
        setup = tree / "program/include/iniset.php"
        setup.write_text(setup.read_text().replace("/var/lib/roundcube", str(tree)))
        (tree / "config").mkdir()
        for name in ("defaults.inc.php", "mimetypes.php"):
            shutil.copy(f"/etc/roundcube/{name}", tree / "config")
        (tree / "config/config.inc.php").write_text(CONFIG.format(folder=self.folder, port=self.imap_port))
        with closing(sqlite3.connect(self.folder / "mail.sqlite3")) as database:
            database.executescript((tree / "SQL/sqlite.initial.sql").read_text())
        for file in CARDS:
            file.write_text(card(f"{file.stem} Gray"))
        with self._dovecot(), php_server(tree, port, "/"):
            self.url = f"http://127.0.0.1:{port}"
            yield self.url

    @contextmanager
    def _dovecot(self):
        """Dovecot refuses to keep mail as root, and needs a short path for its sockets."""
        user = "nobody" if os.geteuid() == 0 else getpass.getuser()
        group = "nogroup" if os.geteuid() == 0 else grp.getgrgid(os.getgid()).gr_name
        with tempfile.TemporaryDirectory() as folder:
            shutil.chown(folder, user)
            config = Path(folder, "dovecot.conf")
            config.write_text(DOVECOT.format(folder=folder, user=user, group=group, port=self.imap_port))
            with Process(["/usr/sbin/dovecot", "-F", "-c", config], self.folder / "dovecot.log") as process:
                process.wait_until(lambda: "starting up" in process.output)
                yield

    @contextmanager
    def _imap(self):
        with imaplib.IMAP4("127.0.0.1", self.imap_port) as imap:
            imap.login("olga", "secret")
            yield imap

    def read(self):
        data = super().read()
        with self._imap() as imap:
            for folder in (each.decode().split()[-1] for each in imap.list()[1]):
                data[f"folder {folder}"] = {}
                if imap.select(folder, readonly=True)[1] != [b"0"]:
                    for flags, head in imap.fetch("1:*", "(FLAGS BODY.PEEK[HEADER.FIELDS (SUBJECT)])")[1][
                        ::2
                    ]:
                        subject = head.decode().partition(": ")[2].strip()
                        data[f"message {subject}"] = {"folder": folder, "flag": b"Flagged" in flags}
        return data

    def restore(self, name):
        super().restore(name)
        with self._imap() as imap:
            for folder in ("Trash", *FOLDER):
                imap.delete(folder)
                imap.unsubscribe(folder)
            for make in (imap.create, imap.subscribe):
                make("Trash")
            imap.select("INBOX")
            with suppress(imaplib.IMAP4.error):
                imap.store("1:*", "+FLAGS", r"\Deleted")
            imap.expunge()
            for at, subject in enumerate(self.records):
                head = f"From: {CONTACTS[at % 4]} <desk@example.com>\r\nDate: {at + 1} May 2026 09:00 +0000"
                imap.append("INBOX", r"(\Seen)", None, f"{head}\r\nSubject: {subject}\r\n\r\nHello".encode())
        for contact in CONTACTS:
            insert = "INSERT INTO contacts (user_id, name, firstname, surname, email, words, vcard) "
            values = contact, *contact.split(), "desk@example.com", f" {contact.lower()}", card(contact)
            self.database.write(self.folder, insert + "VALUES (1, ?, ?, ?, ?, ?, ?)", *values)

    def sign_in(self, page, origin):
        page.goto(origin)
        page.locator("#rcmloginuser").fill("olga")
        page.locator("#rcmloginpwd").fill("secret")
        page.keyboard.press("Enter")
        page.locator("#taskmenu").wait_for()

    def speak(self, language, context):
        self.database.write(
            self.folder, "UPDATE users SET language = ?", "en_US" if language == "en" else language
        )
        context.clear_cookies()
        self.sign_in(context.pages[0], self.url)
        context.pages[0].goto("about:blank")

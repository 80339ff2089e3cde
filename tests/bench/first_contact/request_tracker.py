"""Everyday tasks in Debian's Request Tracker 5, on SQLite."""

import os
import tempfile
from contextlib import contextmanager
from pathlib import Path

from tests.bench.chores.tasks import Database, link, type_over
from tests.bench.faults.tasks import SqliteApp
from tests.bench.first_contact.redmine import ISSUE as TICKET
from tests.bench.first_contact.redmine import NOTE, TITLE
from tests.bench.first_contact.trials import Task
from tests.support.apps import started
from tests.support.processes import ROOT, free_port, run

CONFIG = """
Set($rtname, 'desk'); Set($Organization, 'desk.test'); Set($WebDomain, '127.0.0.1'); Set($WebPort, {port});
Set($WebPath, ''); Set($DatabaseType, 'SQLite'); Set($DatabaseName, '{folder}/rt.sqlite3');
Set($MailCommand, 'testfile'); Set($LogToSyslog, undef); Set($LogToSTDERR, 'error');
Set(%GnuPG, Enable => 0); Set(%SMIME, Enable => 0); Set($Timezone, 'UTC');
$RT::MasonDataDir = '{folder}/mason'; $RT::MasonSessionDir = '{folder}/sessions';
1;
"""
SEED = """use RT; RT::LoadConfig(); RT::Init();
RT::Ticket->new(RT->SystemUser)->Create(Queue => 'General', Subject => $_) for @ARGV;"""
QUERIES = {
    "ticket": "SELECT Subject, Status, nullif(u.Name, 'Nobody') AS owner, "
    "nullif(date(Due), '1970-01-01') AS due "
    "FROM Tickets t JOIN Users u ON u.id = Owner",
    "message on": "SELECT t.Subject, substr(Content, 4, instr(Content, '</p>') - 4) AS text "
    "FROM Attachments a JOIN Transactions x ON x.id = TransactionId JOIN Tickets t ON t.id = ObjectId "
    "WHERE x.Type IN ('Create', 'Comment') AND ContentType = 'text/html' AND Content > ''",
    "file of": "SELECT t.Subject, Filename FROM Attachments JOIN Transactions x ON x.id = TransactionId "
    "JOIN Tickets t ON t.id = ObjectId WHERE Filename > '' AND x.Type = 'Comment'",
    "user": "SELECT Name, RealName FROM Users",
}
FILES = tuple(Path(tempfile.gettempdir(), each) for each in ("quote.txt", "plan.txt"))
SOUGHT = ("Order toner", "Water the plants")


def saved(me):
    me.see_selector(".action-results, #TitleBox--_Elements_ListActions")


def write(me, text):
    me.type(me.page.frame_locator(".cke_wysiwyg_frame").locator("body"), text)


def open_ticket(me, ticket):
    me.click(link(me, ticket, "#body"))


def act(me, name):
    me.person.point_at(me.at("#page-actions"))
    me.click(f"#page-actions-{name}")


def create_ticket(me, title, note):
    me.click("#CreateTicketInQueue [type=submit]:visible")
    me.type("#body [name=Subject]", title)
    write(me, note)
    me.click("#body [name=SubmitTicket]:visible")
    saved(me)


def find_and_comment(me, ticket, note):
    me.type("#simple-search [name=q]", ticket)
    me.press("Enter")
    me.see_selector("#page-bulk")
    open_ticket(me, ticket)
    act(me, "comment")
    write(me, note)
    me.click("#body [name=SubmitTicket]:visible")
    saved(me)


def take_ticket(me, ticket):
    row = me.page.locator("#body tr", has=me.page.get_by_role("link", name=ticket, exact=True))
    me.click(row.locator("a[href*='Action=Take']").first)
    saved(me)


def resolve_ticket(me, ticket):
    open_ticket(me, ticket)
    act(me, "resolve")
    me.click("#body [name=SubmitTicket]:visible")
    saved(me)


def delete_ticket(me, ticket):
    open_ticket(me, ticket)
    act(me, "delete")
    saved(me)


def attach_file(me, ticket, file):
    open_ticket(me, ticket)
    act(me, "comment")
    me.upload("#attach-dropzone", file)
    me.see_selector(".dz-success")
    me.click("#body [name=SubmitTicket]:visible")
    saved(me)


def rename_ticket(me, ticket, title):
    open_ticket(me, ticket)
    me.click("#page-basics")
    type_over(me, "#TicketModify [name=Subject]", title)
    me.click("#TicketModify [name=SubmitTicket]")
    saved(me)


def change_real_name(me, name):
    me.click(link(me, "root", "#body"))
    type_over(me, me.page.locator("[name=RealName]"), name)
    me.click(me.page.locator("#body [type=submit]").first)
    saved(me)


class RequestTracker(SqliteApp):
    name, other_language, database = "rt", "fr", Database("rt.sqlite3", QUERIES)
    tasks = [
        Task(
            create_ticket,
            "/",
            lambda title, note: {f"ticket {title}": {"Status": "new"}, f"message on {title}": {"text": note}},
            {"title": TITLE, "note": NOTE},
        ),
        Task(
            find_and_comment,
            "/",
            lambda ticket, note: {f"message on {ticket}": {"text": note}},
            {"ticket": SOUGHT, "note": NOTE},
        ),
        Task(take_ticket, "/", lambda ticket: {f"ticket {ticket}": {"owner": "root"}}, {"ticket": TICKET}),
        Task(
            resolve_ticket,
            "/",
            lambda ticket: {f"ticket {ticket}": {"Status": "resolved"}},
            {"ticket": TICKET},
        ),
        Task(
            delete_ticket, "/", lambda ticket: {f"ticket {ticket}": {"Status": "deleted"}}, {"ticket": TICKET}
        ),
        Task(
            attach_file,
            "/",
            lambda ticket, file: {f"file of {ticket}": {"Filename": file.name}},
            {"ticket": TICKET, "file": FILES},
        ),
        Task(
            rename_ticket,
            "/",
            lambda ticket, title: {f"ticket {ticket}": None, f"ticket {title}": {"Status": "new"}},
            {"ticket": TICKET, "title": TITLE},
        ),
        Task(
            change_real_name,
            "/Admin/Users/",
            lambda name: {"user root": {"RealName": name}},
            {"name": ("Ann Lee", "Bo Chan")},
        ),
    ]

    @contextmanager
    def serve(self):
        run(ROOT / ".ci/programs", "request-tracker5", "rt5-db-sqlite", "rt5-standalone")
        port, config = free_port(), self.folder / "RT_SiteConfig.pm"
        config.write_text(CONFIG.format(port=port, folder=self.folder))
        (self.folder / "sessions").mkdir()
        own = {"RT_SITE_CONFIG": str(config), "RT_SITE_CONFIG_DIR": "/dev/null", "TMPDIR": str(self.folder)}
        setup = ["--action", "init", "--dba", "", "--dba-password", ""]
        run("/usr/sbin/rt-setup-database-5", *setup, env=os.environ | own)
        run("perl", "-I/usr/share/request-tracker5/lib", "-e", SEED, *self.records, env=os.environ | own)
        for file in FILES:
            file.write_text(file.stem)
        server = ["/usr/share/request-tracker5/libexec/rt-server", "--host", "127.0.0.1", "--port", port]
        with started(
            [*server, "--max-workers", "4"], self.folder, f"http://127.0.0.1:{port}", **own
        ) as self.url:
            yield self.url

    def sign_in(self, page, origin):
        page.goto(origin)
        page.locator("[name=user]").fill("root")
        page.locator("[name=pass]").fill("password")
        page.keyboard.press("Enter")
        page.locator("#simple-search").wait_for()

    def speak(self, language, context):
        self.database.write(self.folder, "UPDATE Users SET Lang = ? WHERE Name = 'root'", language)
        context.clear_cookies()
        self.sign_in(context.pages[0], self.url)
        context.pages[0].goto("about:blank")

    def names_of(self, value):
        return [value, str(self.records.index(value) + 1)] if value in self.records else [value]

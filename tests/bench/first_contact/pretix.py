"""Everyday tasks in pretix."""

import os
import shutil
from contextlib import contextmanager
from pathlib import Path

from tests.bench.chores.tasks import Database, link, type_over
from tests.bench.faults.tasks import SqliteApp
from tests.bench.first_contact.mediawiki import PASSWORD, PICTURES, draw_pictures
from tests.bench.first_contact.redmine import ISSUE as PRODUCT
from tests.bench.first_contact.redmine import TITLE
from tests.bench.first_contact.trials import Task
from tests.support.apps import from_pypi, installed, started
from tests.support.processes import free_port, run

EVENT = "/control/event/hall/fair/"
NAME = "CASE WHEN json_valid(name) THEN name ->> 'en' ELSE name END"
QUERIES = {
    "product": f"SELECT {NAME}, CAST(default_price AS TEXT) AS price, active, picture > '' AS picture "
    "FROM pretixbase_item",
    "category": f"SELECT {NAME} FROM pretixbase_itemcategory",
    "quota": "SELECT name, size FROM pretixbase_quota",
    "voucher": "SELECT code, tag, date(valid_until) AS until FROM pretixbase_voucher",
    "user": "SELECT email, fullname FROM pretixbase_user",
}
QUOTA, VOUCHER = ("Floor", "Balcony"), ("ORDERTONER", "WATERTHEPLANTS")
SAVE = "#page-wrapper .btn-save:visible"


def save(me):
    me.click(me.page.locator(SAVE).first)
    me.see_selector(".alert-success")


def open_record(me, name):
    me.click(link(me, name, "#page-wrapper table"))


def create_category(me, title):
    me.click(f"#side-menu a[href='{EVENT}categories/']")
    me.click(me.page.locator(f"#page-wrapper a[href='{EVENT}categories/add']").first)
    me.type("#id_name_0", title)
    save(me)


def find_and_tag_voucher(me, voucher, tag):
    me.type(".filter-form #id_filter-search", voucher)
    me.press("Enter")
    me.page.wait_for_url("**search=*")
    open_record(me, voucher)
    me.type("#id_tag", tag)
    save(me)


def limit_voucher(me, voucher, day):
    open_record(me, voucher)
    is_dutch = me.page.locator("body").get_attribute("data-dateformat").startswith("DD-")
    me.type("#id_valid_until_0", "-".join(reversed(day.split("-"))) if is_dutch else day)
    type_over(me, "#id_valid_until_1", "12:00:00")
    save(me)


def change_price(me, product, price):
    open_record(me, product)
    me.click(me.page.locator(".nav-tabs a").nth(1))
    type_over(me, "#id_default_price", price)
    save(me)


def add_picture(me, product, picture):
    open_record(me, product)
    me.upload("#id_picture", picture)
    save(me)


def resize_quota(me, quota, size):
    row = me.page.locator("tr", has=me.page.get_by_role("link", name=quota, exact=True))
    me.click(row.locator("a[href$='/change']"))
    type_over(me, "#id_size", size)
    save(me)


def delete_quota(me, quota):
    row = me.page.locator("tr", has=me.page.get_by_role("link", name=quota, exact=True))
    me.click(row.locator("a[href$='/delete']"))
    save(me)


def change_own_name(me, name):
    me.click(".navbar-top-links a[href='/control/settings']")
    type_over(me, "#id_fullname", name)
    save(me)


class Pretix(SqliteApp):
    name, other_language, database = "pretix", "nl", Database("db.sqlite3", QUERIES)
    tasks = [
        Task(create_category, f"{EVENT}items/", lambda title: {f"category {title}": {}}, {"title": TITLE}),
        Task(
            find_and_tag_voucher,
            f"{EVENT}vouchers/",
            lambda voucher, tag: {f"voucher {voucher}": {"tag": tag}},
            {"voucher": VOUCHER, "tag": ("press", "staff")},
        ),
        Task(
            limit_voucher,
            f"{EVENT}vouchers/",
            lambda voucher, day: {f"voucher {voucher}": {"until": day}},
            {"voucher": VOUCHER, "day": ("2031-05-20", "2031-03-17")},
        ),
        Task(
            change_price,
            f"{EVENT}items/",
            lambda product, price: {f"product {product}": {"price": price}},
            {"product": PRODUCT, "price": ("15", "27")},
        ),
        Task(
            add_picture,
            f"{EVENT}items/",
            lambda product, picture: {f"product {product}": {"picture": 1}},
            {"product": PRODUCT, "picture": PICTURES},
        ),
        Task(
            resize_quota,
            f"{EVENT}quotas/",
            lambda quota, size: {f"quota {quota}": {"size": int(size)}},
            {"quota": QUOTA, "size": ("70", "120")},
        ),
        Task(delete_quota, f"{EVENT}quotas/", lambda quota: {f"quota {quota}": None}, {"quota": QUOTA}),
        Task(
            change_own_name,
            "/control/",
            lambda name: {"user owner@example.com": {"fullname": name}},
            {"name": ("Ann Lee", "Bo Chan")},
        ),
    ]

    @contextmanager
    def serve(self):
        pretix, port = [from_pypi("pretix==2026.10.*") / "python", "-m", "pretix"], free_port()
        url = f"http://127.0.0.1:{port}"

        def migrate(folder):
            folder.mkdir(exist_ok=True)
            run(*pretix, "migrate", env=os.environ | {"DATA_DIR": str(folder)} | own, timeout=900)

        own = {
            "DJANGO_SETTINGS_MODULE": "pretix.settings",
            "PRETIX_PRETIX_URL": url,
            "PRETIX_DJANGO_DEBUG": "false",
        }
        shutil.copy(installed("pretix 2026.10 database", migrate) / "db.sqlite3", self.folder)
        own |= {"DATA_DIR": str(self.folder), "PASSWORD": PASSWORD, "TITLES": "|".join(self.records)}
        seed = Path(__file__).with_name("seeds") / "pretix.py"
        run(*pretix, "shell", "-c", f"import runpy; runpy.run_path({str(seed)!r})", env=os.environ | own)
        draw_pictures()
        with started(
            [*pretix, "runserver", "--noreload", "--insecure", port],
            self.folder,
            f"{url}/control/login",
            **own,
        ):
            yield url

    def sign_in(self, page, origin):
        page.goto(f"{origin}/control/login")
        page.locator("#id_email").fill("owner@example.com")
        page.locator("#id_password").fill(PASSWORD)
        page.keyboard.press("Enter")
        page.locator("#side-menu").wait_for()

    def speak(self, language, context):
        self.database.write(self.folder, "UPDATE pretixbase_user SET locale = ?", language)

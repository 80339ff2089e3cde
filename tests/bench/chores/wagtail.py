"""Wagtail 2.16, then 7.

Left out: deleting a redirect or an image, and a page's privacy and schedule. In 7 each is behind a menu or
a side panel that 2.16 does not have.
"""

from functools import partial

from tests.bench.chores.tasks import ACCOUNTS, SEEDS, App, Database, Task, link, type_over
from tests.bench.offers.wagtail import slid_in
from tests.support import apps

OLD = "2.16"
CONTENT = {
    "page": "SELECT url_path, title, draft_title, live, NOT has_unpublished_changes AS is_current, locked, "
    "seo_title, search_description, show_in_menus, go_live_at, expire_at FROM wagtailcore_page",
    "redirect": "SELECT old_path, redirect_link, redirect_page_id, is_permanent, site_id "
    "FROM wagtailredirects_redirect",
    "document": "SELECT file, title, collection_id FROM wagtaildocs_document",
    "collection": "SELECT name FROM wagtailcore_collection",
    "site": "SELECT hostname, port, root_page_id FROM wagtailcore_site",
    "restriction": "SELECT page_id FROM wagtailcore_pageviewrestriction",
    "moderation": "SELECT id FROM wagtailcore_workflowstate",
    "comment": "SELECT text FROM wagtailcore_comment",
    "tag": "SELECT name FROM taggit_tag",
}
DATABASE = Database("db.sqlite3", ACCOUNTS | CONTENT)


def open_settings(me, name):
    me.click("Settings")
    me.click(slid_in(link(me, name)))


def list_pages(me, version):
    me.click(link(me, "Pages") if version == OLD else "Pages")
    me.click(slid_in(link(me, "Home", None if version == OLD else "[role=dialog]")))
    me.page.wait_for_url("**/pages/3/")


def submit(me, button):
    me.click(button)
    me.page.locator(".messages .success").wait_for()


def add_redirect(me, version):
    open_settings(me, "Redirects")
    me.click(me.page.get_by_role("link", name="Add redirect").first)
    me.type("#id_old_path", "/shop")
    me.type("#id_redirect_link", "https://store.example.com/")
    submit(me, "Save" if version == OLD else "Create")


def publish_page(me, version):
    list_pages(me, version)
    me.click(me.page.locator("a[href='/admin/pages/3/add_subpage/']").first)
    me.page.wait_for_url("**/pages/add/**")
    me.type("#id_title", "Opening hours")
    me.click(me.page.locator("footer .dropdown-toggle") if version == OLD else "More actions")
    submit(me, "Publish")


def unpublish_page(me, version):
    list_pages(me, version)
    me.person.glance()
    me.person.point_at(me.page.locator("tr", has=link(me, "Spring sale 2024")))
    me.click(me.page.locator("""[aria-label$="ore options for 'Spring sale 2024'"]"""))
    me.click(me.page.locator("a[href*='/unpublish/']:visible"))
    submit(me, "Yes, unpublish it")


def make_moderator(me, version):
    open_settings(me, "Users")
    me.click(link(me, "Chen Wei"))
    me.click(me.page.locator("a[href$='roles']"))
    me.click(me.page.get_by_label("Moderators"))
    submit(me, "Save")


def rename_document(me, version):
    me.click(link(me, "Documents"))
    me.click(link(me, "Price list EU"))
    type_over(me, "#id_title", "Prices in Europe")
    submit(me, "Save")


HOURS = {"title": "Opening hours", "draft_title": "Opening hours", "live": 1, "is_current": 1}
SHOP = {"redirect_link": "https://store.example.com/", "is_permanent": 1}
TASKS = [
    Task(add_redirect, {"redirect /shop": SHOP}),
    Task(publish_page, {"page /home/opening-hours/": HOURS}),
    Task(unpublish_page, {"page /home/spring-sale-2024/": {"live": 0, "is_current": 0}}),
    Task(make_moderator, {"member chen.wei of Moderators": {}}),
    Task(rename_document, {"document documents/price_list_eu.txt": {"title": "Prices in Europe"}}),
]

APP = App(
    "wagtail",
    [OLD, "7"],
    partial(apps.wagtail, seed=SEEDS / "website.py"),
    apps.sign_in_to_wagtail,
    ".sidebar-menu-item__link",
    DATABASE.read,
    DATABASE.keep,
    DATABASE.restore,
    TASKS,
)

"""Everyday tasks in WordPress, which was used in tuning."""

from tests.bench.chores.tasks import type_over
from tests.bench.faults import wordpress as faults
from tests.bench.first_contact.redmine import ISSUE as POST
from tests.bench.first_contact.redmine import NOTE, TITLE
from tests.bench.first_contact.trials import Task

POSTS = "/wp-admin/edit.php"


def trash_in_bulk(me, record):
    me.click(faults.row_of(me, record).locator("[type=checkbox]"))
    me.choose("#bulk-action-selector-top", me.page.locator("[value=trash]").first.inner_text()[:4])
    me.click("#doaction")
    me.see_selector("#message")


def find_and_trash(me, record):
    me.type("#post-search-input", record)
    me.click("#search-submit")
    me.page.wait_for_url("**/edit.php?s=*")
    me.person.glance()
    faults.trash_post(me, record)


def change_tagline(me, note):
    me.click("#menu-settings > a")
    type_over(me, "#blogdescription", note)
    me.click("#submit")
    me.see_selector("#setting-error-settings_updated")


def trashed(record):
    return {f"post {record}": {"status": "trash"}}


class WordPress(faults.WordPress):
    other_language = "de_DE"
    tasks = [
        Task(faults.add_tag, POSTS, faults.WordPress.tasks[0].changes, {"title": TITLE, "note": NOTE}),
        Task(faults.quick_edit, POSTS, faults.retitled, {"record": POST, "title": TITLE}),
        Task(faults.block_editor, POSTS, faults.retitled, {"record": POST, "title": TITLE}),
        Task(faults.trash_post, POSTS, trashed, {"record": POST}),
        Task(trash_in_bulk, POSTS, trashed, {"record": POST}),
        Task(find_and_trash, POSTS, trashed, {"record": ("Order toner", "Water the plants")}),
        Task(change_tagline, "/wp-admin/index.php", lambda note: {"tagline": {"text": note}}, {"note": NOTE}),
    ]

    def read(self):
        (row,) = self.site.sql("SELECT 1, option_value FROM wp_options WHERE option_name = 'blogdescription'")
        return super().read() | {"tagline": {"text": "".join(row[1:])}}

    def speak(self, language, context):
        locale = "" if language == "en" else language
        self.site.sql(f"UPDATE wp_usermeta SET meta_value = '{locale}' WHERE meta_key = 'locale'")

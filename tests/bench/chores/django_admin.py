"""The Django admin: 3.2, then 5.2, and 5.2 in the skin of django-unfold.

Left out: filtering a list, and changing one's own password. Unfold has a menu to open first for each.
"""

from functools import partial
from hashlib import md5

from tests.bench.chores.tasks import ACCOUNTS, SECRET, SEEDS, App, Database, Task, link, type_over
from tests.bench.upgrades.django_admin import sign_in
from tests.support import apps

DATABASE = Database("admin.sqlite3", ACCOUNTS)
EMAIL = "bruno@shop.example"


def read(folder, url):
    data = DATABASE.read(folder)
    for fields in data.values():
        if fields.get("password", "").startswith("md5$"):
            _, salt, digest = fields["password"].split("$")
            if md5(f"{salt}{SECRET}".encode()).hexdigest() == digest:
                fields["password"] = SECRET
    return data


def list_users(me):
    me.click(me.page.locator("#content a[href='/admin/auth/user/']").first)


def open_user(me, name):
    list_users(me)
    me.click(link(me, name, "#result_list"))


def submit(me, button="[name=_save]"):
    me.click(me.page.locator(button).first)
    me.page.get_by_text("successfully").first.wait_for()


def add_user(me, version):
    me.click(me.page.locator("#content a[href='/admin/auth/user/add/']"))
    me.type("#id_username", "hana.mori")
    me.type("#id_password1", SECRET)
    me.type("#id_password2", SECRET)
    submit(me)


def deactivate_user(me, version):
    open_user(me, "dana.levi")
    me.click("#id_is_active")
    submit(me)


def change_email(me, version):
    list_users(me)
    me.type("#searchbar", "silva")
    me.press("Enter")
    me.page.wait_for_url("**/?q=*")
    me.click(link(me, "bruno.silva", "#result_list"))
    type_over(me, "#id_email", EMAIL)
    submit(me)


def join_group(me, version):
    open_user(me, "gita.rao")
    me.click(me.page.locator("#id_groups_from [title=Sales]"))
    me.click("#id_groups_add_link" if version == "3.2" else "#id_groups_add")
    submit(me)


def reset_password(me, version):
    open_user(me, "chen.wei")
    me.click(me.page.locator("a[href='../password/']"))
    me.type("#id_password1", SECRET)
    me.type("#id_password2", SECRET)
    submit(me, "#user_form [type=submit]")


def delete_user(me, version):
    list_users(me)
    me.click(me.page.locator("tr", has=link(me, "jonas.berger")).locator("[name=_selected_action]"))
    me.choose(me.page.locator("select[name=action]"), "Delete selected users")
    me.click(me.page.locator("button[name=index]"))
    me.page.get_by_text("Are you sure you want").wait_for()
    submit(me, "#content [type=submit]")


TASKS = [
    Task(add_user, {"user hana.mori": {"password": SECRET, "is_active": 1}}),
    Task(deactivate_user, {"user dana.levi": {"is_active": 0}}),
    Task(change_email, {"user bruno.silva": {"email": EMAIL}}, withheld=EMAIL),
    Task(join_group, {"member gita.rao of Sales": {}}),
    Task(reset_password, {"user chen.wei": {"password": SECRET}}),
    Task(delete_user, {"user jonas.berger": None, "member jonas.berger of Helpdesk": None}),
]

APP = App(
    "django",
    ["3.2", "5.2", "unfold"],
    partial(apps.django_admin, seed=SEEDS / "accounts.py"),
    sign_in,
    "#content",
    read,
    DATABASE.keep,
    DATABASE.restore,
    TASKS,
)

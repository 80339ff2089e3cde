"""The admin of Django 5.2."""

from functools import partial

from tests.bench.offers.browsing import Browsing
from tests.bench.offers.tasks import SEEDS, App, Task, link, retype
from tests.support import apps

PASSWORDS = ["Amber-otter-41", "Brisk-heron-72", "Calm-badger-93"]


def sign_in(page, url):
    page.goto(url)
    page.locator("#id_username").fill("admin")
    page.locator("#id_password").fill(apps.PASSWORD)
    page.get_by_role("button", name="Log in").click()
    page.wait_for_url(url)


def open_record(me, kind, name):
    me.click(link(me, kind))
    me.click(me.page.locator("#result_list").get_by_role("link", name=name, exact=True))


def find_user(me, name):
    me.click(link(me, "Users"))
    me.type("#searchbar", name)
    me.press("Enter")
    me.page.wait_for_url("**/?q=*")
    me.click(link(me, name))


def option(me, select, label):
    return me.page.locator(select).get_by_role("option", name=label)


def submit(me, button="Save"):
    me.click(button)
    me.page.locator(".messagelist .success").wait_for()


def add_user(me, n):
    me.click(me.page.locator(".model-user .addlink"))
    me.type("#id_username", ["hana", "ivan", "julia"][n])
    me.type("#id_password1", PASSWORDS[n])
    me.type("#id_password2", PASSWORDS[n])
    submit(me)


def deactivate_user(me, n):
    open_record(me, "Users", ["amara", "jonas", "sven"][n])
    me.click("#id_is_active")
    submit(me)


def reactivate_user(me, n):
    me.click(link(me, "Users"))
    me.click(me.page.locator("[data-filter-title=active]").get_by_role("link", name="No"))
    me.click(link(me, ["erik", "fiona", "goran"][n]))
    me.click("#id_is_active")
    submit(me)


def delete_user(me, n):
    open_record(me, "Users", ["bruno", "kofi", "tara"][n])
    me.click(link(me, "Delete"))
    submit(me, "Yes, I’m sure")


def delete_users(me, n):
    me.click(link(me, "Users"))
    for name in [("aron", "dina"), ("bella", "rosa"), ("carl", "ines")][n]:
        me.click(me.page.locator(f"tr:has(a:text-is('{name}')) .action-select"))
    me.choose(me.page.locator("select[name=action]"), "Delete selected users")
    me.click("Go")
    submit(me, "Yes, I’m sure")


def reset_password(me, n):
    find_user(me, ["chen", "lena", "umar"][n])
    me.click(me.page.get_by_text("Reset password", exact=True))
    me.type("#id_password1", PASSWORDS[n])
    me.type("#id_password2", PASSWORDS[n])
    submit(me, "Change password")


def set_email(me, n):
    name = ["dana", "mateo", "vera"][n]
    find_user(me, name)
    me.type("#id_email", f"{name}@example.com")
    submit(me)


def make_staff(me, n):
    open_record(me, "Users", ["emil", "nadia", "wanda"][n])
    me.click("#id_is_staff")
    submit(me)


def join_group(me, n):
    open_record(me, "Users", ["farah", "omar", "xavier"][n])
    me.click(option(me, "#id_groups_from", ["Billing", "Sales", "Finance"][n]))
    me.click("#id_groups_add")
    submit(me)


def leave_group(me, n):
    find_user(me, ["gita", "priya", "yuki"][n])
    me.click(option(me, "#id_groups_to", "Helpdesk"))
    me.click("#id_groups_remove")
    submit(me)


def add_group(me, n):
    permission = ["Can view log entry", "Can change user", "Can view group"][n]
    me.click(me.page.locator(".model-group .addlink"))
    me.type("#id_name", ["Auditors", "Account managers", "Team leads"][n])
    me.type("#id_permissions_input", permission.removeprefix("Can "))
    me.click(option(me, "#id_permissions_from", permission))
    me.click("#id_permissions_add")
    submit(me)


def rename_group(me, n):
    open_record(me, "Groups", ["Marketing", "Operations", "Warehouse"][n])
    retype(me, "#id_name", ["Growth", "Facilities", "Logistics"][n])
    submit(me)


def delete_group(me, n):
    open_record(me, "Groups", ["Interns", "Pilot", "Temps"][n])
    me.click(link(me, "Delete"))
    submit(me, "Yes, I’m sure")


TASKS = {
    "Add a user": add_user,
    "Deactivate a user": deactivate_user,
    "Reactivate a user": reactivate_user,
    "Delete a user": delete_user,
    "Delete several users": delete_users,
    "Reset a user's password": reset_password,
    "Set a user's e-mail address": set_email,
    "Give a user staff access": make_staff,
    "Add a user to a group": join_group,
    "Remove a user from a group": leave_group,
    "Create a group with a permission": add_group,
    "Rename a group": rename_group,
    "Delete a group": delete_group,
}

APP = App(
    "Django admin",
    partial(apps.django_admin, seed=SEEDS / "staff.py"),
    sign_in,
    [Task(title, "", "#content-main", perform) for title, perform in TASKS.items()],
    Browsing(
        ready="#header",
        clicks="a[href]:not(.related-widget-wrapper-link), summary",
        searches="#searchbar",
        words=["ana", "berg", "sales", "admin", "li"],
    ),
)

"""The Django admin: 3.2, then 5.2, then 5.2 in the skin of django-unfold."""

from functools import partial
from pathlib import Path

from tests.bench.upgrades.scenes import GONE, SAME, App, Scene, choose, click, link, links
from tests.support import apps

USERS, GROUPS = "/admin/auth/user/", "/admin/auth/group/"
NEW_USER, NEW_GROUP, BRUNO = f"{USERS}add/", f"{GROUPS}add/", f"{USERS}3/change/"
SUBMIT, SUBMIT_BUTTON = "input[type=submit]", "#content button[type=submit]"
ACCOUNT_MENU = click("#nav-sidebar-inner >> text=unfold_more")
VERSIONS = ["3.2", "5.2", "unfold"]


def tick(user):
    return f"[name=_selected_action][value='{user}']"


# fmt: off
SCENES = [
    Scene("Sign in", "login/", [
        ("Enter the username", "#id_username", SAME, SAME),
        ("Enter the password", "#id_password", SAME, SAME),
        ("Sign in", SUBMIT, SAME, "#login-form button[type=submit]"),
    ], signed_in=False),
    Scene("Home", "", [
        ("List the users", ".model-user th a", links(USERS, 2), links(USERS, 2)),
        ("List the groups, by Change", ".model-group .changelink", links(GROUPS, 2), links(GROUPS, 2)),
        ("Add a user", link(NEW_USER), SAME, SAME),
        ("Add a group", link(NEW_GROUP), SAME, SAME),
        ("Sign out", link("/admin/logout/"), "#logout-form button", GONE),
        ("Change one's own password", link("/admin/password_change/"), SAME, GONE),
    ]),
    Scene("Account menu", "auth/group/", [
        ("Sign out", link("/admin/logout/"), "#logout-form button", "#logout-form button"),
        ("Change one's own password", link("/admin/password_change/"), SAME, SAME),
        ("View the site", link("/"), SAME, SAME),
        ("Open the group Helpdesk", link(f"{GROUPS}2/change/"), SAME, SAME),
    ], {"unfold": [ACCOUNT_MENU]}),
    Scene("Users", "auth/user/", [
        ("Add a user", ".object-tools .addlink", links(NEW_USER, 2), link(NEW_USER)),
        ("Add a group", link(NEW_GROUP), SAME, GONE),
        ("List the groups", link(GROUPS), SAME, SAME),
        ("Go to the start", link("/admin/", ".breadcrumbs"), links("/admin/", 2), links("/admin/", 2)),
        ("Enter a search", "#searchbar", SAME, SAME),
        ("Search", "#changelist-search [type=submit]", SAME, SAME),
        ("Select every user", "#action-toggle", SAME, SAME),
        ("Select bruno", tick(3), SAME, SAME),
        ("Select emil", tick(6), SAME, SAME),
        ("Open chen", link(f"{USERS}4/change/"), SAME, SAME),
        ("Sort by last name", link("?o=4.1"), SAME, SAME),
        ("Show only staff", link("?is_staff__exact=1"), SAME, GONE),
        ("Run the chosen action", "button[name=index]", SAME, GONE),
        ("Fold the sidebar", "#toggle-nav-sidebar", SAME, "span:text-is('dock_to_right')"),
    ]),
    Scene("Filters", "auth/user/", [
        ("Show only superusers", link("?is_superuser__exact=1"), SAME, SAME),
        ("Show only inactive users", link("?is_active__exact=0"), SAME, SAME),
        ("Show only the group Helpdesk", link("?groups__id__exact=2"), SAME, SAME),
    ], {"unfold": [click("a:has-text('Filters')")]}),
    Scene("Selected users", "auth/user/", [
        ("Choose an action", "select[name=action]", SAME, SAME),
        ("Run the chosen action", "button[name=index]", SAME, SAME),
        ("Select dana too", tick(5), SAME, SAME),
    ], {each: [click(tick(2)), choose("[name=action]", "delete_selected")] for each in VERSIONS}),
    Scene("Add a user", "auth/user/add/", [
        ("Enter the username", "#id_username", SAME, SAME),
        ("Enter the password", "#id_password1", SAME, SAME),
        ("Repeat the password", "#id_password2", SAME, SAME),
        ("Save and add another", "[name=_addanother]", SAME, SAME),
        ("Save", "[name=_save]", SAME, SAME),
    ]),
    Scene("Edit a user", "auth/user/3/change/", [
        ("See the history", ".historylink", SAME, link(f"{USERS}3/history/")),
        ("Reset the password", link("../password/"), SAME, SAME),
        ("Enter the last name", "#id_last_name", SAME, SAME),
        ("Enter the e-mail address", "#id_email", SAME, SAME),
        ("Deactivate", "#id_is_active", SAME, SAME),
        ("Make staff", "#id_is_staff", SAME, SAME),
        ("Create a group in a pop-up", "#add_id_groups", SAME, GONE),
        ("Pick the group Sales", "#id_groups_from [title=Sales]", SAME, SAME),
        ("Join the picked groups", "#id_groups_add_link", "#id_groups_add", "#id_groups_add"),
        ("Leave the picked groups", "#id_groups_remove_link", "#id_groups_remove", "#id_groups_remove"),
        ("Leave all groups", "#id_groups_remove_all_link", *["#id_groups_remove_all"] * 2),
        ("Filter the permissions on offer", "#id_user_permissions_input", SAME, SAME),
        ("Grant the picked permissions", "#id_user_permissions_add_link", *["#id_user_permissions_add"] * 2),
        ("Enter the day of joining", "#id_date_joined_0", SAME, SAME),
        ("Pick the day of joining", "#calendarlink1", SAME, SAME),
        ("Set the day of joining to today", ".field-date_joined a:text-is('Today')", SAME, GONE),
        ("Save and go on editing", "[name=_continue]", SAME, SAME),
        ("Delete the user", link(f"{USERS}3/delete/"), SAME, SAME),
        ("Go back to the users", link(USERS, ".breadcrumbs"), links(USERS, 2), links(USERS, 3)),
    ]),
    Scene("Reset a password", "auth/user/3/password/", [
        ("Repeat the password", "#id_password2", SAME, SAME),
        ("Set the password", SUBMIT, "[name=set-password]", SUBMIT_BUTTON),
    ]),
    Scene("Delete a user", "auth/user/3/delete/", [
        ("Confirm", SUBMIT, SAME, SUBMIT_BUTTON),
        ("Cancel", ".cancel-link", SAME, "a:has-text('No, take me back')"),
    ]),
    Scene("Add a group", "auth/group/add/", [
        ("Enter the name", "#id_name", SAME, SAME),
        ("Pick the permission to view users", "option[title$='Can view user']", SAME, SAME),
        ("Grant all permissions", "#id_permissions_add_all_link", *["#id_permissions_add_all"] * 2),
        ("Save", "[name=_save]", SAME, SAME),
    ]),
    Scene("One's own password", "password_change/", [
        ("Enter the old password", "#id_old_password", SAME, SAME),
        ("Enter the new password", "#id_new_password1", SAME, SAME),
        ("Change the password", SUBMIT, SAME, SUBMIT_BUTTON),
    ]),
]
# fmt: on


def sign_in(page, url):
    page.goto(url)
    page.locator("#id_username").fill("admin")
    page.locator("#id_password").fill(apps.PASSWORD)
    page.locator("#id_password").press("Enter")
    page.wait_for_url(url)


start = partial(apps.django_admin, seed=Path(__file__).with_name("seeds") / "people.py")
APP = App("Django admin", VERSIONS, start, sign_in, SCENES)

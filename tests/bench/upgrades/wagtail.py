"""Wagtail 2.16, then 7."""

from functools import partial
from pathlib import Path

from tests.bench.upgrades.scenes import GONE, SAME, App, Scene, click, hover, link, links, see
from tests.support import apps

VERSIONS = ["2.16", "7"]
HOME, CAREERS, PRICING = "/admin/pages/3/", "/admin/pages/5/", "/admin/pages/6/"
UNDER_CAREERS = f"{CAREERS}add_subpage/"
SUBMIT, SUBMIT_BUTTON = "main input[type=submit]", "main button[type=submit]"
OLD_MORE = "[aria-label=\"View more options for 'Careers'\"]"
NEW_MORE = "[aria-label=\"More options for 'Careers'\"]"
OLD_ACTIONS, NEW_ACTIONS = "[aria-label='Secondary actions menu']", "button[aria-label=Actions]"
OLD_SAVE_MENU, NEW_SAVE_MENU = "footer .dropdown-toggle", "footer .w-dropdown__toggle"
ACCOUNT, SELECT_ALL = ".sidebar-footer__account", "[aria-label='Select all']"


def in_both(*steps):
    return dict.fromkeys(VERSIONS, steps)


def menu(name):
    return f".sidebar-menu-item__link:has(.menuitem-label:text-is('{name}'))"


def tick(row):
    return f"main :is(tr, li):has-text('{row}') .bulk-action-checkbox"


def bulk(action):
    return f"a[href*='/bulk/'][href*='/{action}/']"


# fmt: off
SCENES = [
    Scene("Sign in", "login/", [
        ("Enter the username", "#id_username", SAME),
        ("Enter the password", "#id_password", SAME),
        ("Ask for a new password", link("/admin/password_reset/"), SAME),
        ("Sign in", "button[type=submit]", SAME),
    ], signed_in=False),
    Scene("Dashboard", "", [
        ("Search all pages", "#menu-search-q", [SAME, "#id_q"]),
        ("Browse the pages", menu("Pages"), SAME),
        ("List the images", menu("Images"), links("/admin/images/", 2)),
        ("Open the settings", menu("Settings"), SAME),
        ("List the pages, by their count", link(HOME), SAME),
        ("Open the account menu", ACCOUNT, SAME),
        ("Fold the sidebar", ".sidebar__collapse-toggle", SAME),
    ]),
    Scene("Settings menu", "", [
        ("List the users", link("/admin/users/"), SAME),
        ("List the redirects", link("/admin/redirects/"), SAME),
    ], in_both(click(menu("Settings")))),
    Scene("Account menu", "images/", [
        ("Edit one's own account", link("/admin/account/"), SAME),
        ("Sign out", menu("Log out"), SAME),
    ], in_both(click(ACCOUNT))),
    Scene("Pages", "pages/3/", [
        ("Add a page", link(f"{HOME}add_subpage/"), SAME),
        ("View Home", "a[title='View live']", link("/")),
        ("Edit Home", "a[title=Edit]", GONE),
        ("Set the privacy of Home", ".action-set-privacy", GONE),
        ("Open the actions for Home", "[aria-label=\"View more options for 'Home'\"]", NEW_ACTIONS),
        ("Sort by title", "a[href$='ordering=title']", SAME),
        ("Select every page", SELECT_ALL, SAME),
        ("Edit Pricing", link(f"{PRICING}edit/"), SAME),
        ("View About us", link("/about-us/"), SAME),
    ]),
    Scene("A page's row", "pages/3/", [
        ("Select Careers", tick("Careers"), SAME),
        ("Edit Careers, by its button", "[aria-label=\"Edit 'Careers'\"]", link(f"{CAREERS}edit/")),
        ("Add a page under Careers", link(UNDER_CAREERS, ".actions"), link(UNDER_CAREERS)),
        ("Open the actions for Careers", OLD_MORE, NEW_MORE),
    ], in_both(hover("tr:has-text('Careers')"))),
    Scene("A row's menu", "pages/3/", [
        ("Move Careers", link(f"{CAREERS}move/"), SAME),
        ("Copy Careers", f"a[href^='{CAREERS}copy/']", SAME),
        ("Delete Careers", f"a[href^='{CAREERS}delete/']", SAME),
        ("Unpublish Careers", f"a[href^='{CAREERS}unpublish/']", SAME),
    ], {"2.16": [hover("tr:has-text('Careers')"), click(OLD_MORE)], "7": [click(NEW_MORE)]}),
    Scene("Selected pages", "pages/3/", [
        ("Select Support too", tick("Support"), SAME),
        ("Delete the selected pages", bulk("delete"), SAME),
        ("Publish the selected pages", bulk("publish"), SAME),
    ], in_both(hover("tr:has-text('Pricing')"), click(tick("Pricing")))),
    Scene("Edit a page", "pages/5/edit/", [
        ("Enter the title", "#id_title", SAME),
        ("Open the Promote tab", link("#tab-promote"), SAME),
        ("Open the Settings tab", link("#tab-settings"), GONE),
        ("See the history", link(f"{CAREERS}history/"), SAME),
        ("View the page", link("/careers/"), SAME),
        ("Preview", ".action-preview", "[aria-label='Toggle preview']"),
        ("Show the comments", ".comments-toggle", "[aria-label='Toggle comments']"),
        ("Open the page's actions", OLD_ACTIONS, NEW_ACTIONS),
        ("Save a draft", ".action-save", SAME),
        ("Open the other ways to save", OLD_SAVE_MENU, NEW_SAVE_MENU),
    ]),
    Scene("Ways to save", "pages/5/edit/", [
        ("Publish", "[name=action-publish]", SAME),
        ("Submit for approval", "[name=action-submit]", SAME),
        ("Unpublish", link(f"{CAREERS}unpublish/"), SAME),
        ("Delete the page", link(f"{CAREERS}delete/", "footer"), GONE),
        ("Lock the page", "[aria-label='Apply editor lock']", GONE),
    ], {"2.16": [click(OLD_SAVE_MENU)], "7": [click(NEW_SAVE_MENU)]}),
    Scene("Promote a page", "pages/5/edit/", [
        ("Enter the slug", "#id_slug", SAME),
        ("Enter the description for search engines", "#id_search_description", SAME),
        ("Show in menus", "#id_show_in_menus", SAME),
    ], in_both(click(link("#tab-promote")))),
    Scene("Delete a page", "pages/5/delete/", [
        ("Confirm", SUBMIT, SAME),
        ("Cancel", link(HOME), SAME),
    ]),
    Scene("Copy a page", "pages/5/copy/", [
        ("Enter the new title", "#id_new_title", SAME),
        ("Choose another parent", ".chosen .action-choose", GONE),
        ("Publish the copy", "#id_publish_copies", SAME),
        ("Copy", SUBMIT, SAME),
    ]),
    Scene("Images", "images/", [
        ("Search the images", "#id_q", SAME),
        ("Add an image", link("/admin/images/multiple/add/"), SAME),
        ("Open Office", "a[title=Office]", SAME),
    ]),
    Scene("Edit an image", "images/2/", [
        ("Choose another file", "#id_file", SAME),
        ("Enter a tag", ".tagit-new input", SAME),
        ("Save", SUBMIT, SUBMIT_BUTTON),
        ("Delete the image", link("/admin/images/2/delete/"), GONE),
    ]),
    Scene("Documents", "documents/", [
        ("Add a document", link("/admin/documents/multiple/add/"), SAME),
        ("Open Terms", "a[href^='/admin/documents/edit/3/']", SAME),
        ("Download Handbook", link("/documents/1/handbook.txt"), SAME),
        ("Select Terms", tick("Terms"), SAME),
    ], in_both(hover("tr:has-text('Terms')"))),
    Scene("Users", "users/", [
        ("Search the users", "#id_q", SAME),
        ("Add a user", link("/admin/users/add/"), link("/admin/users/new/")),
        ("Open Chen Wei", "a:text-is('Chen Wei')", link("/admin/users/edit/4/")),
        ("Select Bruno Silva", tick("Bruno"), SAME),
        ("Delete Bruno Silva", link("/admin/users/3/delete/"), GONE),
    ], in_both(hover("a:has-text('Bruno Silva')"))),
    Scene("Edit a user", "users/", [
        ("Enter the e-mail address", "#id_email", SAME),
        ("Deactivate", "#id_is_active", SAME),
        ("Open the Roles tab", link("#roles"), link("#tab-roles")),
        ("Save", SUBMIT, SUBMIT_BUTTON),
    ], in_both(click("a:has-text('Bruno Silva')"), see("#id_email"))),
    Scene("Redirects", "redirects/", [
        ("Add a redirect", link("/admin/redirects/add/"), SAME),
        ("Import redirects", link("/admin/redirects/import/"), GONE),
        ("Open /jobs", link("/admin/redirects/1/"), SAME),
    ]),
    Scene("Add a redirect", "redirects/add/", [
        ("Enter the old path", "#id_old_path", SAME),
        ("Choose the site", "#id_site", SAME),
        ("Choose the page to go to", "button:has-text('Choose a page')", SAME),
        ("Save", SUBMIT, SUBMIT_BUTTON),
    ]),
]
# fmt: on

start = partial(apps.wagtail, seed=Path(__file__).with_name("seeds") / "website.py")
APP = App("Wagtail", VERSIONS, start, apps.sign_in_to_wagtail, SCENES)

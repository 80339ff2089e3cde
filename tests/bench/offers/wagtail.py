"""The admin of Wagtail 7."""

from functools import partial

from playwright.sync_api import expect

from tests.bench.offers.browsing import Browsing
from tests.bench.offers.tasks import SEEDS, App, Task, link, reset_layout, retype
from tests.support import apps

PASSWORDS = ["Amber-otter-41", "Brisk-heron-72", "Calm-badger-93"]
READY = ".sidebar-menu-item__link"


def tab(me, name):
    return me.page.get_by_role("tab", name=name)


def slid_in(control):
    expect(control).to_be_in_viewport(ratio=0.9)
    return control


def list_pages(me):
    me.click("Pages")
    me.click(slid_in(me.page.get_by_role("dialog").get_by_role("link", name="Home", exact=True)))


def edit_page(me, title):
    list_pages(me)
    me.click(link(me, title))


def from_row(me, title, action):
    me.click(f"More options for '{title}'")
    me.click(me.page.locator(".tippy-box a:visible", has_text=action))


def open_settings(me, name):
    me.click("Settings")
    me.click(slid_in(link(me, name)))


def edit_user(me, name):
    open_settings(me, "Users")
    me.click(link(me, name))


def submit(me, button="Save"):
    me.click(button)
    me.page.locator(".messages .success").wait_for()


def publish(me):
    me.click("More actions")
    submit(me, "Publish")


def add_page(me, n):
    list_pages(me)
    me.click(link(me, "Add child page"))
    me.type("#id_title", ["Opening hours", "Contact", "Delivery"][n])
    publish(me)


def retitle_page(me, n):
    edit_page(me, ["About us", "Careers", "Partners"][n])
    retype(me, "#id_title", ["Our story", "Work with us", "Resellers"][n])
    publish(me)


def describe_page(me, n):
    edit_page(me, ["Pricing", "Support", "Press"][n])
    me.click(tab(me, "Promote"))
    me.type("#id_search_description", ["Plans for every team", "Get help fast", "News and logos"][n])
    publish(me)


def protect_page(me, n):
    edit_page(me, ["Board papers", "Staff area", "Suppliers"][n])
    me.click("Toggle status")
    me.click("Change privacy")
    me.click(me.page.get_by_label("Private, accessible to any logged-in users"))
    me.click("Save")
    me.page.get_by_role("heading", name="Page visibility: Private").wait_for()


def unpublish_page(me, n):
    list_pages(me)
    from_row(me, ["Spring sale", "Summer camp", "Winter fair"][n], "Unpublish")
    submit(me, "Yes, unpublish it")


def delete_page(me, n):
    list_pages(me)
    from_row(me, ["Old prices", "Beta programme", "Survey"][n], "Delete")
    submit(me, "Yes, delete it")


def copy_page(me, n):
    title = ["June webinar", "Autumn newsletter", "Acme case study"][n]
    list_pages(me)
    from_row(me, ["Webinar", "Newsletter", "Case study"][n], "Copy")
    retype(me, "#id_new_title", title)
    retype(me, "#id_new_slug", title.lower().replace(" ", "-"))
    submit(me, "Copy this page")


def add_user(me, n):
    first, last = ["Hana Mori", "Ivan Babic", "Julia Stein"][n].split()
    open_settings(me, "Users")
    me.click(link(me, "Add a user"))
    me.type("#id_username", first.lower())
    me.type("#id_email", f"{first.lower()}@example.com")
    me.type("#id_first_name", first)
    me.type("#id_last_name", last)
    me.type("#id_password1", PASSWORDS[n])
    me.type("#id_password2", PASSWORDS[n])
    submit(me, "Create")


def deactivate_user(me, n):
    edit_user(me, ["Amara Okafor", "Emil Novak", "Ines Costa"][n])
    me.click("#id_is_active")
    submit(me)


def reset_password(me, n):
    edit_user(me, ["Bruno Silva", "Farah Aziz", "Jonas Berg"][n])
    me.type("#id_password1", PASSWORDS[n])
    me.type("#id_password2", PASSWORDS[n])
    submit(me)


def make_moderator(me, n):
    edit_user(me, ["Chen Wei", "Gita Rao", "Kofi Mensah"][n])
    me.click(tab(me, "Roles"))
    me.click(me.page.get_by_label("Moderators"))
    submit(me)


def delete_user(me, n):
    open_settings(me, "Users")
    from_row(me, ["dana", "hugo", "lena"][n], "Delete")
    submit(me, "Yes, delete")


def add_redirect(me, n):
    open_settings(me, "Redirects")
    me.click(link(me, "Add redirect"))
    me.type("#id_old_path", ["/shop", "/blog", "/status"][n])
    me.type("#id_redirect_link", f"https://{['store', 'news', 'uptime'][n]}.example.com/")
    submit(me, "Create")


def delete_redirect(me, n):
    open_settings(me, "Redirects")
    me.click(link(me, ["/jobs", "/plans", "/help"][n]))
    me.click(me.find("Actions").first)
    me.click(link(me, "Delete"))
    submit(me, "Yes, delete")


def add_collection(me, n):
    open_settings(me, "Collections")
    me.click(link(me, "Add a collection"))
    me.type("#id_name", ["Campaigns", "Events", "Products"][n])
    me.choose("#id_parent", "Root")
    submit(me, "Create")


def describe_image(me, n):
    me.click(link(me, "Images"))
    me.click(me.page.locator(f"a[title='{['Logo', 'Office', 'Team photo'][n]}']"))
    me.type("#id_description", ["Our teal logo", "The front desk", "Everyone at the picnic"][n])
    submit(me)


def file_document(me, n):
    me.click(link(me, "Documents"))
    me.click(link(me, ["Handbook", "Price list", "Terms"][n]))
    me.choose("#id_collection", ["People", "Finance", "Legal"][n])
    submit(me)


def delete_document(me, n):
    me.click(link(me, "Documents"))
    me.click(me.page.get_by_role("row", name=["Brochure", "Floor plan", "Menu"][n]).get_by_role("checkbox"))
    me.click(slid_in(link(me, "Delete selected documents")))
    submit(me, "Yes, delete")


TASKS = {
    "Publish a new page": add_page,
    "Change a page's title": retitle_page,
    "Describe a page for search engines": describe_page,
    "Restrict a page to people who are signed in": protect_page,
    "Unpublish a page": unpublish_page,
    "Delete a page": delete_page,
    "Copy a page": copy_page,
    "Add a user": add_user,
    "Deactivate a user": deactivate_user,
    "Reset a user's password": reset_password,
    "Make a user a moderator": make_moderator,
    "Delete a user": delete_user,
    "Add a redirect": add_redirect,
    "Delete a redirect": delete_redirect,
    "Add a collection": add_collection,
    "Describe an image": describe_image,
    "Move a document to a collection": file_document,
    "Delete a document": delete_document,
}

APP = App(
    "Wagtail",
    partial(apps.wagtail, seed=SEEDS / "website.py"),
    apps.sign_in_to_wagtail,
    [Task(title, "", READY, perform, reset_layout) for title, perform in TASKS.items()],
    Browsing(
        ready=READY,
        clicks="a[href]:not([href*='export='], [href*=logout]), [role=tab], .w-dropdown__toggle, "
        "button.sidebar-menu-item__link[type=button], .sidebar-footer__account, .w-filter-button",
        searches="input[name=q]",
        words=["price", "team", "sale", "chen", "help"],
    ),
)

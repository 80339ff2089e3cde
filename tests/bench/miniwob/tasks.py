"""What each task's instruction asks for, and how a person does it when recording."""

import re
from collections.abc import Callable
from typing import NamedTuple


class Task(NamedTuple):
    pattern: str
    perform: Callable
    seeds: tuple[int, ...]
    """The seeds to record: the first three that ask for different things, and leave something to do."""

    def values_in(self, instruction):
        return re.fullmatch(self.pattern, instruction).groupdict("")


def as_inputs(values):
    """Return an instruction's values as inputs. A name with only its ends given becomes `start*end`."""
    return {"start": "{start}*{end}".format(**values)} if "end" in values else values


TASKS = {}


def task(name, pattern, seeds=(1, 2, 3)):
    def register(perform):
        TASKS[name] = Task(pattern, perform, seeds)
        return perform

    return register


def with_text(me, selector, text):
    return me.page.locator(selector).filter(has_text=re.compile(f"^{re.escape(text)}$")).first


@task("click-button", r'Click on the "(?P<button>.+)" button\.')
def click_button(me, button):
    me.click(with_text(me, "#area button", button))


@task("click-link", r'Click on the link "(?P<link>.+)"\.')
def click_link(me, link):
    me.click(with_text(me, ".alink", link))


@task("click-dialog-2", r'Click the button in the dialog box labeled "(?P<button>.+)"\.', (1, 2, 4))
def click_dialog(me, button):
    me.click(".ui-dialog-titlebar-close" if button == "x" else button)


@task("click-tab", r"Click on Tab #(?P<tab>\d)\.", (1, 4, 5))
def click_tab(me, tab):
    me.click(with_text(me, "#area a", f"Tab #{tab}"))


@task("click-option", r"Select (?P<option>.+) and click Submit\.")
def click_option(me, option):
    me.click(me.page.get_by_label(option, exact=True))
    me.click("#subbtn")


@task("click-collapsible", r"Expand the section below and click submit\.")
def click_collapsible(me):
    me.click("#area h3")
    me.person.glance()
    me.click("#subbtn")


@task("choose-list", r"Select (?P<item>.+) from the list and click Submit\.", (2, 4, 6))
def choose_list(me, item):
    me.choose("#options", item)
    me.click("Submit")


@task("enter-text-dynamic", r'Enter "(?P<text>.+)" into the text field and press Submit\.')
@task("enter-text", r'Enter "(?P<text>.+)" into the text field and press Submit\.')
def enter_text(me, text):
    me.type("#tt", text)
    me.click("#subbtn")


@task("enter-password", r'Enter the password "(?P<password>.+)" into both text fields and press submit\.')
def enter_password(me, password):
    me.type("#password", password)
    me.type("#verify", password)
    me.click("#subbtn")


@task("enter-date", r"Enter (?P<date>.+) as the date and hit submit\.")
def enter_date(me, date):
    me.click("#tt", position={"x": 10, "y": 10})
    me.person.keys(date.replace("/", ""))
    me.click("#subbtn")


@task("login-user", r'Enter the username "(?P<username>.+)" and the password "(?P<password>.+)" into .*')
def login_user(me, username, password):
    me.type("#username", username)
    me.type("#password", password)
    me.click("#subbtn")


MOVIES = r"Search for (?P<genre>.+) movies directed by (?P<director>.+) from year (?P<year>\d+)\."


@task("multi-orderings", MOVIES)
# Three of its five layouts, one for each wording of the button.
@task("multi-layouts", MOVIES, (1, 3, 5))
def search_movies(me, genre, director, year):
    rows = me.page.locator("#area :is(p, tr, .row, .field, .ui-entry)")
    for words, text in (("Genre", genre), ("Director", director), ("Year|Date", year)):
        me.type(rows.filter(has_text=re.compile(words)).locator("input"), text)
    me.click("#area :is(button, .final, .ui-submit)")


@task("copy-paste", r"Copy the text in the textarea below, paste it into the textbox and press Submit\.")
def copy_paste(me):
    me.click("#to-copy")
    me.press("Control+a")
    me.press("Control+c")
    me.click("#answer-input")
    me.press("Control+v")
    me.click("#subbtn")


@task(
    "use-autocomplete", r'Enter an item that starts with "(?P<start>.+?)"(?: and ends with "(?P<end>.+)")?\.'
)
def use_autocomplete(me, start, end):
    me.type("#tags", start)
    item = me.page.locator(".ui-menu-item").filter(has_text=re.compile(f"{re.escape(end)}$")).first
    item.wait_for()
    me.click(item)
    me.click("#subbtn")


@task("use-spinner", r"Select (?P<number>-?\d+) with the spinner and hit Submit\.")
def use_spinner(me, number):
    for _ in range(abs(int(number))):
        me.click(".ui-spinner-up" if int(number) > 0 else ".ui-spinner-down")
    me.click("#subbtn")


def email_by(me, sender):
    return me.page.locator("#main .email-thread", has=me.page.get_by_text(sender, exact=True)).first


@task("email-inbox-delete", r"Find the email by (?P<sender>.+) and click the trash icon to delete it\.")
def delete_email(me, sender):
    me.click(email_by(me, sender).locator(".trash"))


@task(
    "email-inbox-reply", r'Find the email by (?P<sender>.+) and reply to them with the text "(?P<text>.+)"\.'
)
def reply_to_email(me, sender, text):
    me.click(email_by(me, sender).locator(".email-sender"))
    me.click(".email-reply")
    me.type("#reply-text", text)
    me.click("#send-reply")


@task("social-media", r'For the user (?P<user>\S+), click on the "(?P<action>.+)" button\.')
def social_media(me, user, action):
    post = me.page.locator(".media", has=me.page.get_by_text(user, exact=True)).first
    if action in ("Reply", "Retweet", "Like"):
        me.click(post.locator(f".{action.lower()}"))
    else:
        me.click(post.locator(".more"))
        me.click(post.locator("li", has_text=action))

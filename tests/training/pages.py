"""The pages of real apps, as the extension scans them."""

import re
from urllib.parse import urljoin

from playwright.sync_api import Error, sync_playwright

from core.screen.urls import url_pattern
from tests.support import apps
from tests.support.scanning import Scanner, new_page, plain_browser

PAGES_OF_AN_APP = 40


def scan_apps(folder):
    """Return the elements of each page as JSON, by app."""
    scanned = {}
    with sync_playwright() as playwright, plain_browser(playwright) as browser:
        for number, start in enumerate((apps.django_admin, apps.wagtail, apps.node_red)):
            pages = scanned[start.__name__] = []
            (home := folder / str(number)).mkdir()
            with start(home) as url, new_page(browser) as page:
                page.goto(url)
                if start is apps.node_red:
                    page.locator(".red-ui-palette-node").first.wait_for()
                else:
                    pages.append(elements_of(page))
                    sign_in(page, url)
                pages += crawl(page, url)
    return scanned


def sign_in(page, url):
    page.locator("#id_username").fill("admin")
    page.locator("#id_password").fill(apps.PASSWORD)
    page.keyboard.press("Enter")
    page.wait_for_url(url)


def crawl(page, start):
    """Return the elements of one page for each URL pattern."""
    waiting, known, pages = [start], {url_pattern(start)}, []
    while waiting and len(pages) < PAGES_OF_AN_APP:
        try:
            if (url := waiting.pop(0)) != page.url:
                page.goto(url)
        except Error:
            continue  # A download.
        pages.append(elements_of(page))
        for href in page.eval_on_selector_all("a[href]", "(links) => links.map((each) => each.href)"):
            url = urljoin(start, href).partition("#")[0]
            if url.startswith(start) and url_pattern(url) not in known and not re.search("logout", url):
                known.add(url_pattern(url))
                waiting.append(url)
    return pages


def elements_of(page):
    return [each.as_json() for each in Scanner(page).screen_at_rest().elements]

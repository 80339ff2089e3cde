"""Everyday tasks in django-oscar's dashboard."""

from contextlib import contextmanager
from pathlib import Path

from tests.bench.chores.tasks import Database, link, type_over
from tests.bench.faults.tasks import SqliteApp
from tests.bench.first_contact.mediawiki import PASSWORD, PICTURES, draw_pictures
from tests.bench.first_contact.redmine import ISSUE as PRODUCT
from tests.bench.first_contact.redmine import TITLE
from tests.bench.first_contact.request_tracker import SOUGHT
from tests.bench.first_contact.trials import Task
from tests.support.apps import from_pypi, started
from tests.support.processes import free_port

PRODUCTS, PARTNERS = "/dashboard/catalogue/", "/dashboard/partners/"
QUERIES = {
    "product": "SELECT title, upc, CAST(price AS TEXT) AS price, is_public FROM catalogue_product p "
    "JOIN partner_stockrecord ON product_id = p.id",
    "picture of": "SELECT title FROM catalogue_productimage JOIN catalogue_product p ON p.id = product_id",
    "partner": "SELECT name FROM partner_partner",
    "category": "SELECT name FROM catalogue_category",
    "range": "SELECT name, includes_all_products FROM offer_range",
    "customer": "SELECT first_name, is_active FROM auth_user",
}
PARTNER = ("Borealis", "Acme North")


def saved(me):
    me.see_selector("#messages .alert-success")


def go_to(me, path):
    item = me.page.locator(f".navbar-primary a[href='{path}']")
    me.click(
        me.page.locator(".navbar-primary .dropdown", has=me.page.locator(f"a[href='{path}']")).locator("> a")
    )
    me.click(item)


def row_of(me, name):
    return me.page.locator("table tr", has=me.page.get_by_text(name, exact=True))


def save_product(me):
    me.click(me.page.locator("[name=action][value=save]"))
    saved(me)


def create_partner(me, title):
    go_to(me, PARTNERS)
    me.click(me.page.locator(f"a[href='{PARTNERS}create/']"))
    me.type("#id_name", title)
    me.click(".form-actions [type=submit]")
    saved(me)


def create_range(me, title):
    go_to(me, "/dashboard/ranges/")
    me.click(me.page.locator("a[href='/dashboard/ranges/create/']"))
    me.type("#id_name", title)
    me.click("#id_includes_all_products")
    me.click("#create_update_range_form button[type=submit].btn-primary")
    saved(me)


def find_and_set_code(me, product, code):
    me.type("#id_title", product)
    me.press("Enter")
    me.page.wait_for_url("**title=*")
    me.click(link(me, product, "table"))
    me.type("#id_upc", code)
    save_product(me)


def change_price(me, product, price):
    me.click(link(me, product, "table"))
    me.click(me.page.locator("a[href='#product_stock']"))
    type_over(me, "#id_stockrecords-0-price", price)
    save_product(me)


def add_picture(me, product, picture):
    me.click(link(me, product, "table"))
    me.click(me.page.locator("a[href='#product_images']"))
    me.upload("#id_images-0-original", picture)
    save_product(me)


def hide_product(me, product):
    me.click(link(me, product, "table"))
    me.click("#id_is_public")
    save_product(me)


def delete_partner(me, partner):
    me.click(row_of(me, partner).locator(".dropdown-toggle"))
    me.click(row_of(me, partner).locator("a[href*=delete]"))
    me.click(".form-actions [type=submit]")
    saved(me)


def delete_product(me, product):
    me.click(row_of(me, product).locator(".dropdown-toggle"))
    me.click(row_of(me, product).locator("a[href*=delete]"))
    me.click(".form-actions [type=submit]")
    saved(me)


class Oscar(SqliteApp):
    name, other_language, database = "oscar", "es", Database("shop.sqlite3", QUERIES)
    tasks = [
        Task(create_partner, "/dashboard/", lambda title: {f"partner {title}": {}}, {"title": TITLE}),
        Task(
            create_range,
            "/dashboard/",
            lambda title: {f"range {title}": {"includes_all_products": 1}},
            {"title": TITLE},
        ),
        Task(
            find_and_set_code,
            PRODUCTS,
            lambda product, code: {f"product {product}": {"upc": code}},
            {"product": SOUGHT, "code": ("AB-12", "CD-34")},
        ),
        Task(
            change_price,
            PRODUCTS,
            lambda product, price: {f"product {product}": {"price": price}},
            {"product": PRODUCT, "price": ("15", "27")},
        ),
        Task(
            add_picture,
            PRODUCTS,
            lambda product, picture: {f"picture of {product}": {}},
            {"product": PRODUCT, "picture": PICTURES},
        ),
        Task(
            hide_product,
            PRODUCTS,
            lambda product: {f"product {product}": {"is_public": 0}},
            {"product": PRODUCT},
        ),
        Task(delete_partner, PARTNERS, lambda partner: {f"partner {partner}": None}, {"partner": PARTNER}),
        Task(delete_product, PRODUCTS, lambda product: {f"product {product}": None}, {"product": PRODUCT}),
    ]

    @contextmanager
    def serve(self):
        programs, port = from_pypi("django-oscar[sorl-thumbnail]==4.*"), free_port()
        draw_pictures()
        command = [
            programs / "python",
            "-P",
            Path(__file__).with_name("seeds") / "oscar.py",
            self.folder,
            port,
        ]
        with started([*command, *self.records], self.folder, f"http://127.0.0.1:{port}/dashboard/login/"):
            self.url = f"http://127.0.0.1:{port}"
            yield self.url

    def sign_in(self, page, origin):
        page.goto(f"{origin}/dashboard/login/")
        page.locator("#id_username").fill("admin")
        page.locator("#id_password").fill(PASSWORD)
        page.keyboard.press("Enter")
        page.locator(".navbar-primary").wait_for()

    def speak(self, language, context):
        context.add_cookies([{"name": "django_language", "value": language, "url": self.url}])

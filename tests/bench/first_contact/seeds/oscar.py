"""A shop on django-oscar. Arguments: its folder, its port, and the titles of its products."""

import sys
from pathlib import Path

import django
import oscar
from django.conf import settings
from django.core.management import call_command
from oscar import defaults

folder, port, *titles = sys.argv[1:]
PROCESSORS = [
    "django.template.context_processors.request",
    "django.template.context_processors.i18n",
    "django.contrib.auth.context_processors.auth",
    "django.contrib.messages.context_processors.messages",
    "oscar.apps.search.context_processors.search_form",
    "oscar.core.context_processors.metadata",
]
settings.configure(
    **{name: value for name, value in vars(defaults).items() if name.isupper()},
    DEBUG=True,
    SECRET_KEY="for a test",
    ROOT_URLCONF=__name__,
    SITE_ID=1,
    LANGUAGE_CODE="en-gb",
    TIME_ZONE="UTC",
    STATIC_URL="/static/",
    MEDIA_URL="/media/",
    MEDIA_ROOT=Path(folder, "media"),
    DEFAULT_AUTO_FIELD="django.db.models.AutoField",
    INSTALLED_APPS=[*oscar.INSTALLED_APPS, "sorl.thumbnail"],
    DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": Path(folder, "shop.sqlite3")}},
    HAYSTACK_CONNECTIONS={"default": {"ENGINE": "haystack.backends.simple_backend.SimpleEngine"}},
    TEMPLATES=[
        {
            "BACKEND": "django.template.backends.django.DjangoTemplates",
            "APP_DIRS": True,
            "OPTIONS": {"context_processors": PROCESSORS},
        }
    ],
    MIDDLEWARE=[
        "django.contrib.sessions.middleware.SessionMiddleware",
        "django.middleware.locale.LocaleMiddleware",
        "django.middleware.csrf.CsrfViewMiddleware",
        "django.contrib.auth.middleware.AuthenticationMiddleware",
        "django.contrib.messages.middleware.MessageMiddleware",
        "oscar.apps.basket.middleware.BasketMiddleware",
    ],
)
django.setup()
from django.apps import apps  # noqa: E402
from django.conf.urls.static import static  # noqa: E402
from django.urls import include, path  # noqa: E402

urlpatterns = [
    path("i18n/", include("django.conf.urls.i18n")),
    path("", include(apps.get_app_config("oscar").urls[0])),
    *static(settings.MEDIA_URL, document_root=settings.MEDIA_ROOT),
]


def create(model, **fields):
    return apps.get_model(model).objects.create(**fields)


call_command("migrate", verbosity=0)
users = apps.get_model("auth.User").objects
users.create_superuser("admin", "admin@example.com", "a-walk-by-the-sea")
for name in ("Ann", "Anna", "Bo", "Cy"):
    users.create_user(name.lower(), f"{name.lower()}@example.com", first_name=name, last_name="Lee")
kind = create("catalogue.ProductClass", name="Service", track_stock=True)
category = apps.get_model("catalogue.Category").add_root(name="Office")
partners = [create("partner.Partner", name=each) for each in ("Acme", "Acme North", "Borealis", "Corvid")]
for at, title in enumerate(titles):
    product = create("catalogue.Product", title=title, product_class=kind)
    create("catalogue.ProductCategory", product=product, category=category)
    create(
        "partner.StockRecord", product=product, partner=partners[0], partner_sku=at, price=9, num_in_stock=5
    )
call_command("runserver", "--noreload", f"127.0.0.1:{port}")

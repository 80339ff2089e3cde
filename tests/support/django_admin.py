"""A Django admin, as a one-file project: `python django_admin.py PORT DATABASE [SKIN [SEED]]`."""

import runpy
import sys

import django
from django.conf import settings
from django.core.management import call_command

APPS = ["admin", "auth", "contenttypes", "sessions", "messages", "staticfiles"]
urlpatterns = []


def dress_in_unfold():
    """As django-unfold's manual says to, for users and groups."""
    from django.contrib import admin
    from django.contrib.auth.admin import GroupAdmin, UserAdmin
    from django.contrib.auth.models import Group, User
    from unfold import forms
    from unfold.admin import ModelAdmin

    admin.site.unregister([User, Group])

    @admin.register(User)
    class Users(UserAdmin, ModelAdmin):
        form = forms.UserChangeForm
        add_form = forms.UserCreationForm
        change_password_form = forms.AdminPasswordChangeForm

    @admin.register(Group)
    class Groups(GroupAdmin, ModelAdmin):
        pass


def main(port, database, skin="stock", seed=None):
    skins = ["unfold"] if skin == "unfold" else []
    processors = ["template.context_processors.request", "contrib.auth.context_processors.auth"]
    processors.append("contrib.messages.context_processors.messages")
    settings.configure(
        DEBUG=True,
        SECRET_KEY="for a test",
        ROOT_URLCONF=__name__,
        STATIC_URL="/static/",
        DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": database}},
        INSTALLED_APPS=skins + [f"django.contrib.{name}" for name in APPS],
        PASSWORD_HASHERS=["django.contrib.auth.hashers.MD5PasswordHasher"],
        MIDDLEWARE=[
            "django.contrib.sessions.middleware.SessionMiddleware",
            "django.middleware.csrf.CsrfViewMiddleware",
            "django.contrib.auth.middleware.AuthenticationMiddleware",
            "django.contrib.messages.middleware.MessageMiddleware",
        ],
        TEMPLATES=[
            {
                "BACKEND": "django.template.backends.django.DjangoTemplates",
                "APP_DIRS": True,
                "OPTIONS": {"context_processors": [f"django.{name}" for name in processors]},
            }
        ],
    )
    django.setup()
    from django.contrib import admin
    from django.contrib.auth.models import Group, User
    from django.urls import path

    if skins:
        dress_in_unfold()
    urlpatterns.append(path("admin/", admin.site.urls))
    call_command("migrate", verbosity=0)
    User.objects.create_superuser("admin", password="admin")
    Group.objects.bulk_create(Group(name=name) for name in ("Billing", "Helpdesk", "Sales"))
    if seed:
        runpy.run_path(seed)
    call_command("runserver", f"127.0.0.1:{port}", use_reloader=False)


if __name__ == "__main__":
    main(*sys.argv[1:])

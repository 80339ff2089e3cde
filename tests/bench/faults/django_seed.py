"""Runs inside the Django admin: adds users, lists them as they joined, and follows the language cookie."""

import json
from pathlib import Path

from django.conf import settings
from django.contrib.auth.admin import UserAdmin
from django.contrib.auth.models import User

settings.MIDDLEWARE.insert(1, "django.middleware.locale.LocaleMiddleware")
UserAdmin.ordering = ["date_joined"]
for username in json.loads(Path("users.json").read_text()):
    User.objects.create_user(username)

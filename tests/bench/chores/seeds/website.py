"""Runs inside Wagtail, in any version."""

from django.contrib.auth.models import User
from django.core.files.base import ContentFile
from home.models import HomePage
from wagtail.contrib.redirects.models import Redirect
from wagtail.documents.models import Document

home = HomePage.objects.get()
for title in ("About us", "Careers", "Spring sale", "Spring sale 2024", "Spring sale 2025", "Support"):
    home.add_child(instance=HomePage(title=title)).save_revision().publish()

for name in ("Amara Okafor", "Bruno Silva", "Chen Wei", "Chen Weng", "Dana Levi"):
    first, last = name.split()
    username = f"{first}.{last}".lower()
    User.objects.create_user(username, f"{username}@example.com", "unused", first_name=first, last_name=last)

for title in ("Handbook", "Price list", "Price list EU", "Price list US", "Terms"):
    Document.objects.create(title=title, file=ContentFile(b"Text", name=f"{title.lower()}.txt"))

for path in ("/jobs", "/plans", "/help"):
    Redirect.objects.create(old_path=path, redirect_page=home)

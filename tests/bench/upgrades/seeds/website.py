"""Runs inside Wagtail, in any version."""

from io import BytesIO

from django.contrib.auth.models import User
from django.core.files.base import ContentFile
from django.core.files.images import ImageFile
from home.models import HomePage
from PIL import Image as Picture
from wagtail.contrib.redirects.models import Redirect
from wagtail.documents.models import Document
from wagtail.images.models import Image

home = HomePage.objects.get()
for title in ("About us", "Careers", "Pricing", "Support"):
    home.add_child(instance=HomePage(title=title)).save_revision().publish()

for name in ("Amara Okafor", "Bruno Silva", "Chen Wei"):
    first, last = name.split()
    User.objects.create_user(first.lower(), first_name=first, last_name=last, password="unused")

for title, colour in (("Logo", "teal"), ("Office", "tan"), ("Team photo", "plum")):
    pixels = BytesIO()
    Picture.new("RGB", (400, 300), colour).save(pixels, "PNG")
    Image.objects.create(title=title, file=ImageFile(pixels, name=f"{colour}.png"))

for title in ("Handbook", "Price list", "Terms"):
    Document.objects.create(title=title, file=ContentFile(b"Text", name=f"{title.split()[0].lower()}.txt"))

for path in ("/jobs", "/plans", "/help"):
    Redirect.objects.create(old_path=path, redirect_page=home)

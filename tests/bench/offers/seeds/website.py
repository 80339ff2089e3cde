"""Runs inside Wagtail."""

from io import BytesIO

from django.contrib.auth.models import User
from django.core.files.base import ContentFile
from django.core.files.images import ImageFile
from home.models import HomePage
from PIL import Image as Picture
from wagtail.contrib.redirects.models import Redirect
from wagtail.documents.models import Document
from wagtail.images.models import Image
from wagtail.models import Collection

PAGES = """
About us, Careers, Pricing, Support, Partners, Press, Spring sale, Summer camp, Winter fair, Old prices,
Beta programme, Survey, Webinar, Newsletter, Case study, Board papers, Staff area, Suppliers
"""
PEOPLE = """
Amara Okafor, Bruno Silva, Chen Wei, Dana Levi, Emil Novak, Farah Aziz, Gita Rao, Hugo Blanc, Ines Costa,
Jonas Berg, Kofi Mensah, Lena Vogel
"""

home = HomePage.objects.get()
for title in PAGES.split(","):
    home.add_child(instance=HomePage(title=title.strip())).save_revision().publish()

for name in PEOPLE.split(","):
    first, last = name.split()
    username = first.lower()
    User.objects.create_user(username, f"{username}@example.com", first_name=first, last_name=last)

for name in ("Finance", "Legal", "People"):
    Collection.get_first_root_node().add_child(name=name)

for title, colour in (("Logo", "teal"), ("Office", "tan"), ("Team photo", "plum")):
    pixels = BytesIO()
    Picture.new("RGB", (400, 300), colour).save(pixels, "PNG")
    Image.objects.create(title=title, file=ImageFile(pixels, name=f"{colour}.png"))

for title in ("Handbook", "Price list", "Terms", "Brochure", "Floor plan", "Menu"):
    Document.objects.create(title=title, file=ContentFile(b"Text", name=f"{title.split()[0].lower()}.txt"))

for path in ("/jobs", "/plans", "/help"):
    Redirect.objects.create(old_path=path, redirect_page=home)

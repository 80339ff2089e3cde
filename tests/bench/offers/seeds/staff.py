"""Runs inside the Django admin."""

from django.contrib.auth.models import Group, User

PEOPLE = """
Amara Okafor, Bruno Silva, Chen Wei, Dana Levi, Emil Novak, Farah Aziz, Gita Rao, Hugo Blanc, Ines Costa,
Jonas Berg, Kofi Mensah, Lena Vogel, Mateo Ruiz, Nadia Petrov, Omar Haddad, Priya Nair, Quinn Walsh,
Rosa Marino, Sven Lund, Tara Singh, Umar Bello, Vera Horvat, Wanda Nowak, Xavier Roux, Yuki Sato,
Zara Malik, Aron Kiss, Bella Conti, Carl Meyer, Dina Saleh, Erik Holm, Fiona Grant, Goran Ilic
"""

for name in ("Finance", "Interns", "Marketing", "Operations", "Pilot", "Temps", "Warehouse"):
    Group.objects.create(name=name)

for name in PEOPLE.split(","):
    first, last = name.split()
    user = User.objects.create_user(first.lower(), first_name=first, last_name=last, password="unused")
    user.groups.add(Group.objects.get(name="Helpdesk"))

User.objects.filter(username__in=["erik", "fiona", "goran"]).update(is_active=False)

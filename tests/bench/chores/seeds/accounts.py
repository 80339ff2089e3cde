"""Runs inside the Django admin, in any version."""

from django.contrib.auth.models import Group, User

PEOPLE = """
Amara Okafor, Bruno Silva, Bruno Silvano, Chen Wei, Chen Weng, Dana Lev, Dana Levi, Dana Levin, Emil Novak,
Farah Aziz, Gita Rao, Jonas Berg, Jonas Berger, Jonas Bergh, Lena Vogel, Omar Haddad
"""

for name in PEOPLE.split(","):
    first, last = name.split()
    username = f"{first}.{last}".lower()
    user = User.objects.create_user(
        username, f"{username}@example.com", "unused", first_name=first, last_name=last
    )
    user.groups.add(Group.objects.get(name="Helpdesk"))

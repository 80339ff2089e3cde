"""Runs inside the Django admin, in any version."""

from django.contrib.auth.models import Group, User

for name in ("Amara Okafor", "Bruno Silva", "Chen Wei", "Dana Levi", "Emil Novak"):
    first, last = name.split()
    user = User.objects.create_user(first.lower(), first_name=first, last_name=last, password="unused")
    user.groups.add(Group.objects.get(name="Helpdesk"))

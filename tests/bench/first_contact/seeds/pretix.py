"""Run in pretix's shell: an organiser with one event, its products and its vouchers."""

import os
from datetime import UTC, datetime

from django_scopes import scopes_disabled
from pretix.base.models import Organizer, User

with scopes_disabled():
    user = User.objects.create_user("owner@example.com", os.environ["PASSWORD"], fullname="Olga Owner")
    organiser = Organizer.objects.create(name="Harbour Hall", slug="hall")
    team = organiser.teams.create(name="All", all_events=True)
    for field in team._meta.fields:
        if field.name.startswith(("can_", "all_")):
            setattr(team, field.name, True)
    team.save()
    team.members.add(user)
    start = datetime(2031, 6, 9, 18, tzinfo=UTC)
    event = organiser.events.create(name="Summer fair", slug="fair", currency="EUR", date_from=start)
    event.settings.locales = ["en"]
    quota = event.quotas.create(name="Seats", size=100)
    for at, title in enumerate(os.environ["TITLES"].split("|")):
        quota.items.add(item := event.items.create(name=title, default_price=9, position=at))
        event.vouchers.create(code=title.upper().replace(" ", ""), item=item)
    for name in ("Balcony", "Balcony left", "Floor", "Garden"):
        event.quotas.create(name=name, size=50).items.add(item)

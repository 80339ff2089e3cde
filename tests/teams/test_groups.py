import csv
import io

from teams.models import Group
from teams.services import groups, people, sso


def names(member):
    return sorted(each.name for each in member.member.groups.all())


def test_an_owner_makes_a_group_and_fills_it(owner, editor, member):
    page = owner.portal.post("/groups/", {"name": " Équipe  Nord "})["Location"]
    assert "already" in owner.portal.post("/groups/", {"name": "équipe nord"}).text
    assert "first: new@corp.example" in owner.portal.post(page, {"text": "new@corp.example"}).text
    owner.portal.post(page, {"member": editor.member.pk, "text": "Mo <MEMBER@support.example>"})
    assert (names(editor), names(member)) == (["Équipe Nord"], ["Équipe Nord"])
    owner.send(f"groups/{Group.objects.get().pk}/", {"members": [member.member.pk]}, "patch")
    assert (names(editor), names(member)) == ([], ["Équipe Nord"])


def test_sign_in_keeps_its_own_groups_and_cannot_join_one_that_is_kept_by_hand(owner, member):
    groups.save_by_hand(owner.member, None, name="Payroll")
    groups.save_by_hand(owner.member, None, name="Choir", members=[member.member])
    sso.sync_groups_and_roles(member.member.user, {"groups": ["Sales", "Payroll", "4f1c"]})
    assert names(member) == ["4f1c", "Choir", "Sales"]
    groups.save_by_hand(owner.member, Group.objects.get(name="4f1c"), name="Legal")
    sso.sync_groups_and_roles(member.member.user, {"_claim_names": {"groups": "src1"}})
    assert names(member) == ["Choir", "Legal", "Sales"]
    sso.sync_groups_and_roles(member.member.user, {"groups": ["4f1c"]})
    assert names(member) == ["Choir", "Legal"]


def test_the_activity_log_is_exported_and_read_through_the_api(owner, editor):
    editor.member.user.name = "=1+1"
    editor.member.user.save()
    editor.publish()
    exported = owner.portal.get("/settings/activity/?kind=published&export=").content.decode("utf-8-sig")
    (row,) = csv.DictReader(io.StringIO(exported))
    assert (row["email"], row["name"]) == ("editor@support.example", "'=1+1")
    (entry,) = owner.get("activity/?kind=published&user=Editor@support.example")["results"]
    assert entry["action"] == row["action"] == "published version 1 of “Create ticket”."
    assert owner.get("activity/?since=2999-01-01T00:00Z")["results"] == []


def test_names_compare_without_case_in_any_script(owner):
    assert people.get_or_create_team("ÉQUIPE Ж") == people.get_or_create_team("équipe ж")
    procedure = owner.publish()
    owner.send(f"procedures/{procedure.pk}/organise/", {"tags": ["Überstunden"]}, "patch")
    assert len(owner.get("procedures/?tag=ÜBERSTUNDEN")["results"]) == 1
    owner.member.user.name = "Åsa Öberg"
    owner.member.user.save()
    assert "owner@support.example</small>" in owner.portal.get("/people/?q=åsa öB").text

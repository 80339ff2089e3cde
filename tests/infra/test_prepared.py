from infra.prepared import compare_and_swap, prepared
from teams.models import Membership, Site
from tests.support.teams import Colleague


@prepared
def members_of(team_id):
    return Membership.objects.filter(team=team_id).select_related("user", "team")


def test_each_call_reads_the_rows_of_its_own_arguments_afresh(owner):
    outsider = Colleague("owner", team="Other")
    for each in (owner, outsider, owner):
        (member,) = members_of(each.member.team_id)
        assert (member, member.user, member.team) == (each.member, each.member.user, each.member.team)
    Membership.objects.update(role="member")
    assert [each.role for each in members_of(owner.member.team_id)] == ["member"]


def test_a_swap_stores_nothing_unless_the_row_is_as_expected(owner):
    site = Site.objects.create(team=owner.member.team, name="Desk", origins=[])
    assert not compare_and_swap(site, {"name": "Wiki"}, {"origins": ["https://a.example"]})
    assert not compare_and_swap(site, {"name": None}, {"origins": ["https://a.example"]})
    assert compare_and_swap(site, {"name": "Desk"}, {"origins": ["https://b.example"]})
    assert Site.objects.get().origins == ["https://b.example"]

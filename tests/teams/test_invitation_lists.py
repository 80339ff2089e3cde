import base64
import io
import re

import openpyxl
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from core.errors import Invalid
from teams.models import Membership
from teams.services.invitation_lists import Invitee, read_file, read_text
from tests.support.sheets import workbook
from tests.support.teams import Colleague

ANN, BO = "ann@corp.example", "bo.o'neil@corp.example"
ROWS = [["Name", "E-mail", "Role", "Groups"], ["Ann Müller", ANN, "Editor", "Sales; HR"], ["", BO, "", ""]]


@pytest.mark.parametrize(
    "text",
    [
        f"{ANN}\n\n{BO}\n",
        f"Please add:\r\n - {ANN.upper()},\r\n - mailto:{BO}.",
        f'"Müller, Ann" <{ANN}>; Bo <{BO}>; {ANN}',
        f"Email\n{ANN}\u200b\n{BO}",
        f"ann.lee.corp <{ANN}>, {BO}",
        f"userPrincipalName,mail,proxyAddresses\na@corp.example,{ANN},SMTP:c@corp.example\n{BO},,",
        f"Staff\n\nLogin\tDesk\n{ANN}\t1\n{BO}\t2",
        f"Manager;Email Address [Required]\nboss@corp.example;{ANN}\nboss@corp.example;{BO}",
    ],
)
def test_the_ways_in_which_addresses_are_pasted(text):
    assert [each[:2] for each in read_text(text, "member")] == [(ANN, "member"), (BO, "member")]


@pytest.mark.parametrize(
    "content",
    [
        workbook([["Staff"], [], *ROWS]),
        "\n".join(map(",".join, ROWS)).encode("cp1252"),
        "\r\n".join(map("\t".join, ROWS)).replace("Role", "Rolle").encode("utf-16"),
    ],
    ids=["xlsx", "csv", "tsv"],
)
def test_a_file_gives_names_roles_and_groups(content):
    expected = [Invitee(ANN, "editor", "Ann Müller", ("Sales", "HR")), Invitee(BO, "member")]
    assert read_file("people", content, "member") == expected


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        (f"{ANN}\nbo@corp\ncy.corp.example", "Row 2: “bo@corp” is not an e-mail address. Row 3: “cy.corp"),
        (f"email,role\n{ANN},admin", "Row 2: “admin” is not a role"),
        (f"name,email\nAnn,{ANN}\nBo,", "Row 3: There is no e-mail address"),
        (f"{ANN},editor\n{ANN},member", "listed with two roles"),
        (f"Ann Lee,{ANN},Owner", "To invite owners"),
        ("ann lee@corp.example", "“ann lee@corp.example” is not"),
        ("ann,lee@corp.example", "“ann,lee@corp.example” is not"),
        (f"cy.corp.example\n{ANN}", "Row 1: “cy.corp.example” is not"),
        (f"Cy <cy at corp.example>; Ann <{ANN}>", "cy at corp.example"),
        (f"Login,Boss\n{ANN},{BO}", "Several columns have addresses"),
        ("Ann Lee", "no e-mail address"),
    ],
)
def test_a_mistake_is_named(text, problem):
    with pytest.raises(Invalid, match=problem):
        read_text(text, "member")


def test_an_owner_invites_a_list_and_downloads_the_links(owner, editor):
    rows = [*ROWS, ["", "editor@support.example", "member", "HR"]]
    sent = {"file": SimpleUploadedFile("people.xlsx", workbook(rows)), "role": "member"}
    page = owner.portal.post("/people/invite/", sent, follow=True).text
    assert "2 people are invited" in page
    assert "already in the team" in page
    in_hr = Membership.objects.filter(groups__name="HR").values_list("user__email", "role")
    assert set(in_hr) == {(ANN, "editor"), ("editor@support.example", "editor")}
    links = re.findall(r"/welcome/[^\"]+", base64.b64decode(re.search(r"base64,([^\"]+)", page)[1]).decode())
    assert [Client().get(each).status_code for each in links] == [200, 200]
    assert "/welcome/" not in owner.portal.get("/people/invite/").text


def test_a_list_with_a_mistake_invites_nobody_and_stays_in_the_form(owner):
    page = owner.portal.post("/people/invite/", {"text": f"{ANN}\nbo@", "role": "member"}).text
    assert ("Row 2" in page, ANN in page, Membership.objects.count()) == (True, True, 1)


def test_an_owners_link_resets_a_password_but_never_opens_a_second_team(owner, member):
    def new_link():
        return owner.portal.post(f"/people/{member.member.pk}/reset/", follow=True)

    path = re.search(r"/welcome/[^\"]+", new_link().text)[0]
    assert Client().post(path, {"name": "Mo", "password": "a long unusual phrase"}).status_code == 302
    assert Client().login(email="member@support.example", password="a long unusual phrase")
    assert member.portal.get("/").status_code == 302
    path = re.search(r"/welcome/[^\"]+", new_link().text)[0]
    Colleague("owner", team="Other").portal.post(
        "/people/", {"email": "member@support.example", "role": "owner"}
    )
    assert (Client().get(path).status_code, new_link().status_code) == (404, 409)


def test_names_come_from_the_columns_that_directories_export():
    text = f"Name,GivenName,Surname,Mail\nalee,Ann,Lee,{ANN}\nBob Smith,Robert,Smith,{BO}"
    assert [each.name for each in read_text(text, "member")] == ["Ann Lee", "Bob Smith"]


def test_rows_that_a_filter_hides_are_left_out():
    book = openpyxl.load_workbook(io.BytesIO(workbook(ROWS)))
    book.active.row_dimensions[2].hidden = True
    book.save(file := io.BytesIO())
    assert read_file("people.xlsx", file.getvalue(), "member") == [Invitee(BO, "member")]


def test_a_comma_separates_groups_unless_a_group_has_it_in_its_name(owner):
    owner.send("groups/", {"name": "Sales, EMEA"})
    owner.portal.post(
        "/people/invite/", {"text": f'Email,Groups\n{ANN},"Sales, EMEA; A, B"', "role": "member"}
    )
    assert [each.name for each in Membership.objects.get(user__email=ANN).groups.all()] == [
        "A",
        "B",
        "Sales, EMEA",
    ]

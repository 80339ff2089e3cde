"""SQLite's and PostgreSQL's full-text search find the same."""

import pytest
import requests

from tests.support.server import deployed

GUIDES = {
    "Refund an order": "Open the invoice of the café.",
    "Send an invoice": "Choose “Łódź”, and press Send.",
    "添加新客户": "点击保存按钮",
    "إضافة عميل": "Type jo_kim@example.test OR 100%.",
}
FOUND = {
    "ref": ["Refund an order"],
    "INVOICES": ["Send an invoice", "Refund an order"],
    "invoice cafe": ["Refund an order"],
    "how do I refund the big order": ["Refund an order"],
    "sending lodz": ["Send an invoice"],
    "łódź": ["Send an invoice"],
    "客户": ["添加新客户"],
    "保": ["添加新客户"],
    "عميل": ["إضافة عميل"],
    "jo_kim@example": ["إضافة عميل"],
    'refund" NOT "send': [],
    "title:* & !x' \\": [],
    "%": [],
    "und": [],
    "refnud": ["Refund an order"],
    "invoce": ["Send an invoice", "Refund an order"],
    "sennd invouce": ["Send an invoice"],
    "how do I rwfund the big order": ["Refund an order"],
    "اضفة": ["إضافة عميل"],
    "rwfand": [],
}


@pytest.fixture(scope="module", params=["embedded", "scaled"])
def server(request, tmp_path_factory):
    with deployed(tmp_path_factory.mktemp("search"), request.param) as running:
        yield running


def add(api, guides):
    files = [
        ("files", (f"{at}.md", f"# {title}\n1. {step}\n")) for at, (title, step) in enumerate(guides.items())
    ]
    return api.request("POST", "procedures/import/", files=files).json()


def find(api, query):
    return [
        each["title"] for each in api.request("GET", "procedures/", params={"q": query}).json()["results"]
    ]


def test_beginnings_of_words_are_found_in_any_script_and_titles_come_first(server):
    api = server.add_user("owner@example.com")
    add(server.add_user("other@example.com", team="Other"), {"Refund elsewhere": "Pay."})
    add(api, dict(reversed(GUIDES.items())))
    assert {query: sorted(find(api, query)) for query in FOUND} == {q: sorted(FOUND[q]) for q in FOUND}
    page = requests.get(f"{server.url}/procedures/?q=invoice", cookies={"stepmark_session": api.session}).text
    assert page.index("Send an invoice") < page.index("Refund an order")


def test_search_follows_edits_and_the_trash(server):
    api = server.add_user("editor@example.com", team="Editors")
    path = f"procedures/{add(api, {'Alpha': 'Pay.'})[0]['id']}/"
    api.call("PATCH", path, {"title": "Beta"})
    assert (find(api, "alpha"), find(api, "beta")) == ([], ["Beta"])
    api.call("DELETE", path)
    assert find(api, "beta") == []
    api.post(f"{path}restore/")
    api.post(f"{path}undo/")
    assert (find(api, "alpha"), find(api, "beta")) == (["Alpha"], [])


def test_a_member_finds_no_word_of_a_draft(editor, member):
    editor.send(f"procedures/{editor.publish().pk}/", {"description": "Layoffs"}, "patch")
    for query in ("layoffs", "layofs"):
        assert [len(each.get(f"procedures/?q={query}")["results"]) for each in (editor, member)] == [1, 0]


def test_a_word_that_is_spelt_right_finds_no_near_word(editor):
    for title in ("Lock it", "Look up"):
        editor.imported(f"# {title}\n1. Go")
    assert [each["title"] for each in editor.get("procedures/?q=lock")["results"]] == ["Lock it"]

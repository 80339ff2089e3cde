from tests.support.builders import APP

TIP = {"kind": "tip", "url": f"{APP}/tickets/41?q=x", "signature": {"tag": "input", "name": "Subject"}}


def test_a_site_is_downloaded_with_its_pins_and_the_pages_of_its_procedures(editor, member):
    procedure = editor.publish()
    editor.draft(session="unpublished")
    assert editor.send("pins/", TIP | {"text": "Keep it short."}).status_code == 201
    answer = member.api.get("/api/v1/help/")
    (site,) = answer.json()["sites"]
    assert [(pin["page"], pin["text"]) for pin in site["pins"]] == [("/tickets/{id}", "Keep it short.")]
    (listed,) = site["procedures"]
    assert listed["pages"] == [
        {"pattern": "/tickets", "is_a_start": True},
        {
            "pattern": "/tickets/new",
            "is_a_start": True,
            "join_at": str(procedure.published.steps.all()[1].key),
        },
    ]
    assert not answer.json()["can_pin"]
    assert member.api.get("/api/v1/help/", headers={"If-None-Match": answer["ETag"]}).status_code == 304


def test_a_pin_that_could_show_nothing_is_refused(editor, member):
    draft = editor.draft()
    faults = {
        "text": TIP,
        "url": TIP | {"text": "Hello", "url": "chrome://settings"},
        "procedures": TIP | {"kind": "launcher"},
    }
    for field, body in faults.items():
        assert editor.send("pins/", body).json()["field"] == field
    assert editor.send("pins/", TIP | {"kind": "launcher", "procedures": [draft.pk]}).status_code == 400
    assert member.send("pins/", TIP | {"text": "Hello"}).status_code == 403
    assert editor.get("pins/")["results"] == []


def test_an_editor_changes_a_pin_in_the_portal(editor):
    procedure, pin = editor.publish(), editor.send("pins/", TIP | {"kind": "menu"}).json()["id"]
    assert "from its first slash" in editor.portal.post(f"/pins/{pin}/", {"page": "tickets"}).text
    editor.portal.post(f"/pins/{pin}/", {"text": "Guides", "page": "", "procedures": [procedure.pk]})
    changed = editor.get(f"pins/{pin}/")
    assert (changed["text"], changed["page"], changed["procedures"]) == ("Guides", "", [str(procedure.pk)])

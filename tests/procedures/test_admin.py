"""The admin keeps the portal's rules, because it calls the same services."""

from bs4 import BeautifulSoup

from infra.jobs.models import Job
from recorder.models import RefinedWorkflow
from teams.models import Team
from tests.support.customers import add_note
from tests.support.teams import work


def act(person, model, action, *rows):
    data = {"action": action, "_selected_action": [each.pk for each in rows]}
    return person.portal.post(f"/admin/{model}/", data, follow=True).text


def fields_of(person, path):
    page = BeautifulSoup(person.portal.get(path).text, "html.parser")
    fields = page.select("#content-main form :is(input:not([type=submit], [type=checkbox]), textarea)")
    return {each["name"]: each.get("value", each.text.strip()) for each in fields}


def test_publishing_and_archiving_keep_the_teams_rules(editor):
    procedure = editor.draft()
    Team.objects.update(requires_review=True)
    assert "has to approve" in act(editor, "procedures/procedure", "publish", procedure)
    Team.objects.update(requires_review=False)
    for action in ("publish", "archive"):
        act(editor, "procedures/procedure", action, procedure)
    shown = editor.get(f"procedures/{procedure.pk}/")
    assert (shown["version"], bool(shown["archived_at"])) == (1, True)
    assert "Create ticket" in editor.portal.get("/admin/procedures/procedure/?q=subj").text


def test_steps_are_edited_inline_on_a_draft_alone(editor, owner):
    procedure = editor.draft()
    path = f"/admin/procedures/version/{procedure.draft_id}/change/"
    fields = fields_of(editor, path) | {"steps-0-instruction": "Begin.", "title": "Mine"}
    assert editor.portal.post(path, fields).status_code == 302
    stale = owner.portal.post(path, fields | {"steps-0-instruction": "Late."}, follow=True)
    assert "has changed this procedure meanwhile" in stale.text
    version = editor.publish(procedure).published
    assert (version.title, version.steps.first().instruction) == ("Mine", "Begin.")
    assert editor.portal.post(path, fields | {"title": "Later"}).status_code == 403


def test_workflows_are_merged_and_refined_again(editor):
    editor.finalize(editor.record())
    editor.finalize(editor.record(add_note("Acme", "Call"), "other"))
    assert "Merged" in act(editor, "recorder/refinedworkflow", "merge", *RefinedWorkflow.objects.all())
    work()
    (merged,) = RefinedWorkflow.objects.visible_to(editor.member)
    assert "Will refine" in act(editor, "recorder/refinedworkflow", "refine_again", merged)
    assert (merged.count, Job.objects.count()) == (2, 1)


def test_a_published_procedure_is_curated_and_published_again(editor):
    procedure = editor.publish(editor.imported("1. Open **Users**\n2. Pick\n3. Save"))
    path = editor.portal.post(f"/admin/procedures/procedure/{procedure.pk}/change/", {"_draft": ""})[
        "Location"
    ]
    changes = {"steps-0-instruction": "Now open Users", "steps-2-number": "1", "_publish": ""}
    assert "Published" in editor.portal.post(path, fields_of(editor, path) | changes, follow=True).text
    published = editor.get(f"procedures/{procedure.pk}/")["published"]
    assert [each["instruction"] for each in published["steps"]] == ["Save", "Now open Users", "Pick"]
    assert "<b>Users</b>" in editor.portal.get(procedure.get_absolute_url()).text

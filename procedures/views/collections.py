from uuid import UUID

from django.db.models import Count, Q
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from composer.text.documents import TextDocument
from composer.text.plain import from_plain
from core.documents import read_json
from core.errors import Invalid, Outdated
from core.messages import say, sentences
from infra.languages import words
from infra.web.forms import refusals_shown_in, require_valid
from infra.web.views import form_view, paginate
from procedures.folder_limits import hidden_from
from procedures.forms import MEMBERS, AssignForm, CollectionForm, GuideForm
from procedures.models import Collection, Enrolment, Procedure
from procedures.services import collections
from procedures.services.collections import Item
from procedures.services.exporting import formats_of
from procedures.views.sharing import assign_from_form, create_link, links_context
from teams.access import MemberRequest, get_visible, member_required


def _editable(request: MemberRequest, pk: UUID) -> Collection:
    collection = get_visible(Collection, request.member, pk=pk)
    request.member.require_editor()
    return collection


@form_view
@member_required
def collection_list(request: MemberRequest) -> HttpResponse:
    form = CollectionForm(request.POST or None)
    if request.method == "POST":
        request.member.require_editor()
    if form.is_valid():
        return redirect(
            "procedures:collection-edit",
            collections.save_collection(request.member, None, **form.cleaned_data).pk,
        )
    size = Count(
        "items", filter=Q(items__procedure__in=Procedure.objects.visible_to(request.member).in_use())
    )
    rows = Collection.objects.visible_to(request.member).annotate(size=size).order_by("title", "pk")
    return render(request, "procedures/collections.html", {"page": paginate(request, rows), "form": form})


@member_required
def detail(request: MemberRequest, pk: UUID) -> HttpResponse:
    collection = get_visible(Collection, request.member, pk=pk)
    items, enrolment = (
        collection.shown_items(hidden_from(request.member)),
        collection.enrolments.filter(member=request.member).first(),
    )
    guides = {each.procedure_id for each in items} - {None}
    context = {
        "collection": collection,
        "items": items,
        "enrolment": enrolment,
        "total": len(guides),
        "done": guides & set(enrolment.completed.values_list("pk", flat=True) if enrolment else ()),
        "formats": formats_of(collection),
    }
    return render(request, "procedures/collection.html", context)


@form_view
@member_required
def edit(request: MemberRequest, pk: UUID) -> HttpResponse:
    """Show the items as the form has them. Adding, moving and removing change only the page, until Save."""
    collection, sent, problem = _editable(request, pk), request.POST, ""
    rows = collection.items.visible_to(request.member).select_related("procedure__published")
    seen = sent.get("seen") or collections.fingerprint(collection, rows)
    stored = [Item(each.procedure, each.text, each.document) for each in rows]
    choices = Procedure.objects.selectable_by(request.member)
    items = _read_items(sent, [*choices, *(each.procedure for each in stored)]) if sent else stored
    if sent and not {"add", "up", "remove"} & sent.keys():
        try:
            return redirect(
                collections.save_collection(
                    request.member, collection, title=sent.get("title"), items=items, seen=seen
                )
            )
        except Invalid as refusal:
            problem = words(refusal.message)
        except Outdated as refusal:
            problem, seen = (
                words(sentences(refusal.message, say("Save again to replace their changes."))),
                collections.fingerprint(collection, rows.all()),
            )
    taken = {each.procedure for each in items}
    context = {
        "collection": collection,
        "title": sent.get("title", collection.title),
        "items": [(each, each.rich_text or from_plain(each.text or "")) for each in items],
        "guides": [(each.pk, each) for each in choices if each not in taken],
        "seen": seen,
        "problem": problem,
    }
    return render(request, "procedures/collection_edit.html", context)


def _read_items(sent: QueryDict, procedures: list[Procedure | None]) -> list[Item]:
    """Read the form's items, and apply the button that was pressed."""
    known = {str(each.pk): each for each in procedures if each}
    texts = [Item(rich_text=TextDocument.read(read_json(each))) for each in sent.getlist("rich_text")]
    rest = iter(texts or [Item(text=each) for each in sent.getlist("text")])
    items = [Item(known.get(pk)) if pk else next(rest, Item()) for pk in sent.getlist("procedure")]
    places = {str(at): at for at in range(len(items))}
    if "add" in sent:
        items.append(Item(known.get(sent.get("guide", "")) if sent["add"] == "guide" else None))
    elif at := places.get(sent.get("up", "")):
        items.insert(at - 1, items.pop(at))
    elif (at := places.get(sent.get("remove", ""))) is not None:
        del items[at]
    return items


@require_POST
@member_required
def delete(request: MemberRequest, pk: UUID) -> HttpResponse:
    collections.delete(request.member, _editable(request, pk))
    return redirect("procedures:collections")


@require_POST
@member_required
def mark_as_done(request: MemberRequest, pk: UUID) -> HttpResponse:
    collection = get_visible(Collection, request.member, pk=pk)
    procedure = require_valid(GuideForm(request.POST, request.member))["procedure"]
    collections.mark_as_done(request.member, collection, procedure)
    return redirect(f"{collection.get_absolute_url()}#guide-{procedure.pk}")


@form_view
@member_required
def people(request: MemberRequest, pk: UUID) -> HttpResponse:
    collection, form = _editable(request, pk), AssignForm(request.POST or None, request.member)
    if form.is_valid():
        with refusals_shown_in(form):
            assigned = collection.enrolments.exclude(assigned_by=None).values("member")
            others = MEMBERS.visible_to(request.member).exclude(pk__in=assigned)
            assign_from_form(request, collection, form, collections.readers_of(collection, others))
            return redirect(request.path)
    rows = collection.enrolments.filter(member__is_active=True).select_related("member__user")
    context = {
        "collection": collection,
        "enrolments": paginate(request, collections.with_progress(request.member, rows)),
        "groups": collection.group_assignments.select_related("group"),
        "form": form,
    }
    return render(request, "procedures/collection_people.html", context)


@require_POST
@member_required
def unassign(request: MemberRequest, pk: UUID) -> HttpResponse:
    collections.unassign(request.member, enrolment := get_visible(Enrolment, request.member, pk=pk))
    return redirect("procedures:collection-people", enrolment.collection_id)


@form_view
@member_required
def share(request: MemberRequest, pk: UUID) -> HttpResponse:
    collection = _editable(request, pk)
    if request.method == "POST":
        return create_link(request, collection)
    return render(
        request,
        "procedures/collection_share.html",
        {"collection": collection, **links_context(request, collection)},
    )

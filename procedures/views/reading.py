from collections import defaultdict
from typing import cast
from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.cache import get_conditional_response
from django.views.decorators.http import require_POST

from infra.web.forms import require_valid
from procedures.exports.pictures import render_picture
from procedures.folder_limits import may_edit
from procedures.forms import CommentForm
from procedures.localising import localise, with_local_picture
from procedures.models import Collection, Comment, Procedure, Step
from procedures.services import comments, library
from procedures.services.exporting import formats_of
from procedures.services.from_recordings import list_unattached
from procedures.views.access import get_draft, get_version, visible
from recorder.images import Picture
from recorder.views.recordings import inspector_page, screenshot_response
from teams.access import MemberRequest, get_visible, member_required


@member_required
def procedure_detail(
    request: MemberRequest, pk: UUID, number: int | None = None, is_draft: bool = False
) -> HttpResponse:
    procedure, member = visible(request, pk), request.member
    stored = get_draft(member, procedure) if is_draft else get_version(procedure, number)
    version, steps = localise(stored)
    threads = _threads(procedure)
    other_keys = threads.keys() - {step.key for step in steps}
    collections = Collection.objects.filter(items__procedure=procedure) if "in" in request.GET else ()
    has_targets = any(step.target for step in steps)
    context = {
        "procedure": procedure,
        "version": version,
        "formats": formats_of(version),
        "steps": steps,
        "fingerprint": stored.is_draft and stored.fingerprint,
        "threads": threads,
        "stray_comments": [each for key in other_keys for each in threads[key]],
        "is_favourite": procedure.favoured_by.contains(member),
        "assignment": procedure.assignments.filter(member=member, completed_at=None).first(),
        "folders": library.folders_above(member, procedure.folder_id),
        "collection": next((each for each in collections if str(each.pk) == request.GET.get("in")), None),
        "needs_the_desktop": any(step.app for step in steps),
        "may_edit": (is_editor := may_edit(member, procedure.folder_id)),
        "is_only_written": is_editor and not has_targets and list_unattached(procedure),
    }
    return render(request, "procedures/procedure.html", context)


@member_required
def slides(
    request: MemberRequest, pk: UUID, number: int | None = None, is_draft: bool = False
) -> HttpResponse:
    procedure = visible(request, pk)
    version, steps = localise(
        get_draft(request.member, procedure) if is_draft else get_version(procedure, number)
    )
    context = {"procedure": procedure, "version": version, "steps": steps, "threads": _threads(procedure)}
    return render(request, "procedures/slides.html", context)


@require_POST
@member_required
def comment_add(request: MemberRequest, pk: UUID, key: UUID) -> HttpResponse:
    procedure = visible(request, pk)
    comment = comments.add_comment(request.member, procedure, key, **require_valid(CommentForm(request.POST)))
    return _render_thread(request, comment)


@require_POST
@member_required
def comment_resolve(request: MemberRequest, pk: UUID) -> HttpResponse:
    comments.resolve(request.member, comment := get_visible(Comment, request.member, pk=pk))
    return _render_thread(request, comment)


@require_POST
@member_required
def comment_delete(request: MemberRequest, pk: UUID) -> HttpResponse:
    comments.delete_comment(request.member, comment := get_visible(Comment, request.member, pk=pk))
    return _render_thread(request, comment)


@member_required
def step_screenshot(request: MemberRequest, pk: UUID) -> HttpResponseBase:
    return screenshot_response(get_visible(Step, request.member, pk=pk).screenshot)


@member_required
def step_picture(request: MemberRequest, pk: UUID) -> HttpResponseBase:
    return picture_response(request, get_visible(Step, request.member, pk=pk))


@member_required
def step_inspect(request: MemberRequest, pk: UUID) -> HttpResponse:
    step = get_visible(Step, request.member, pk=pk)
    address = reverse("procedures:screenshot", args=[pk])
    return inspector_page(
        request, step.words, step.parsed_target, step.screenshot, address, step.version.procedure
    )


def picture_response(request: HttpRequest, own: Step) -> HttpResponseBase:
    """Serve a step's picture, or with `?result` its result's. Browsers revalidate it, for redactions."""
    step = own.version.result if "result" in request.GET else with_local_picture(own)
    if step is None or step.screenshot is None:
        raise Http404
    tag = f'"{step.fingerprint}{step.screenshot.digest[:32]}"'
    if (response := get_conditional_response(request, etag=tag)) is None:
        picture = cast(Picture, render_picture(step))
        response = HttpResponse(picture.content, content_type=f"image/{picture.format}")
    response["ETag"], response["Cache-Control"] = tag, "private, no-cache"
    return response


def _threads(procedure: Procedure) -> dict[UUID, list[Comment]]:
    threads = defaultdict(list)
    for comment in procedure.comments.select_related("author"):
        threads[comment.step].append(comment)
    return dict(threads)


def _render_thread(request: MemberRequest, comment: Comment) -> HttpResponse:
    if not request.htmx:
        return redirect(comment.procedure)
    thread = _threads(comment.procedure).get(comment.step)
    context = {"procedure": comment.procedure, "key": comment.step, "is_open": True, "thread": thread}
    return render(request, "procedures/comments.html", context)

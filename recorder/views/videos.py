from uuid import UUID

from csp.decorators import csp_update
from django.contrib import messages
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from recorder.models import Clip, Recording
from recorder.services import recordings, videos
from recorder.services.descriptions import summary_of
from recorder.views.recordings import private_file_response
from teams.access import MemberRequest, get_visible, member_required


def clip_response(clip: Clip) -> HttpResponseBase:
    return private_file_response(clip.file, "video/webm")


# The player fetches a clip whole, since it could not seek in it otherwise.
@csp_update({"media-src": ["blob:"]})
@member_required
def player(request: MemberRequest, pk: UUID) -> HttpResponse:
    recording = get_visible(Recording, request.member, pk=pk)
    clips, markers, seconds = [], [], 0.0
    for clip in recording.clips.all():
        clips.append((clip, seconds))
        for each in videos.find_markers(clip):
            markers.append((each, seconds + each.seconds, summary_of(each.row)))
        seconds += clip.footage.seconds
    context = {"recording": recording, "clips": clips, "markers": markers, "seconds": seconds}
    return render(request, "recorder/video.html", context | {"unread": videos.ocr_unavailable_reason()})


@member_required
def clip_file(request: MemberRequest, pk: UUID) -> HttpResponseBase:
    return clip_response(get_visible(Clip, request.member, pk=pk))


@require_POST
@member_required
def video_delete(request: MemberRequest, pk: UUID) -> HttpResponse:
    recordings.delete_video(request.member, recording := get_visible(Recording, request.member, pk=pk))
    messages.success(request, _("The video has been deleted."))
    return redirect(recording)

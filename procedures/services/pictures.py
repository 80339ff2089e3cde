"""The pictures that editors give to steps."""

import uuid
from typing import IO

from core import limits
from core.errors import Refusal, TooLarge
from core.messages import say
from core.screen.framing import Markup
from procedures.folder_limits import require_editor_of
from procedures.models import Procedure, Step
from procedures.services.editing import locked_step, require_alt_text
from procedures.services.merged_screenshots import merge_screenshots
from recorder.images import FORMATS, Picture, read_picture
from recorder.models import Screenshot
from recorder.services.screenshots import discard_unused, store_screenshot
from teams.models import Membership


def read_upload(file: IO[bytes], field: str = "picture") -> Picture:
    """Read an uploaded picture, or refuse it by its file's name. A GIF gives its first frame."""
    try:
        if len(content := file.read(limits.IMAGE_BYTES + 1)) > limits.IMAGE_BYTES:
            raise TooLarge(say("The image is larger than {limit} MB.", limit=limits.IMAGE_BYTES // limits.MB))
        return read_picture(content, (*FORMATS, "GIF"))
    except Refusal as refusal:
        named = say("{name}: {message}", name=file.name, message=refusal.message)
        raise type(refusal)(named, field=field) from None


def set_picture(
    member: Membership,
    procedure: Procedure,
    key: uuid.UUID,
    *,
    picture: Picture,
    alt_text: str = "",
    below: bool = False,
) -> Step:
    """Give a step a picture in place of the one that it has, or with `below`, under that one."""
    require_editor_of(member, procedure)
    alt_text, stored = require_alt_text(alt_text), store_screenshot(member.team_id, picture, procedure.pk)
    try:
        with locked_step(member, procedure, key, say("changing a picture")) as step:
            if below and step.screenshot:
                _add_below(step, stored)
                step.alt_text = " ".join(filter(None, [step.alt_text, alt_text]))
            else:
                # The target's place is known only in the recorded screenshot.
                whole = Markup(crop=(0, 0, stored.width, stored.height), hides_marker=True)
                step.screenshot, step.markup = stored, whole.as_json() if step.target else {}
                step.alt_text = alt_text
    finally:
        discard_unused([stored])
    return step


def remove_picture(member: Membership, procedure: Procedure, key: uuid.UUID) -> Step:
    with locked_step(member, procedure, key, say("removing a picture")) as step:
        step.screenshot, step.markup, step.alt_text = None, {}, ""
    return step


def _add_below(step: Step, lower: Screenshot) -> None:
    upper = Step(team_id=step.team_id, version=step.version, **step.content)
    merge_screenshots(step, upper, Step(screenshot=lower), is_for_second=False)

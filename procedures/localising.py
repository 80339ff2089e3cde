"""Copies of a version and its steps as the current reader gets them. They are only shown, and never saved."""

import copy
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple
from uuid import UUID

from django.conf import settings

from core.messages import Message, with_value, with_values_changed
from core.screen.bindings import Binding
from infra.languages import active_language
from procedures import rich_text
from procedures.models import Procedure, Step, StepPicture, Translation, Version
from procedures.translations.passages import Passage, answer_key, detail_passages, step_passages
from recorder.mining.wording import quotable


class Localised(NamedTuple):
    version: Version
    steps: list[Step]


class _Wording:
    """One version's translations into the active language."""

    def __init__(self, version: Version, *, takes_outdated: bool) -> None:
        procedure = version.procedure
        self.takes_outdated = takes_outdated and version.pk == (procedure.published_id or procedure.draft_id)
        rows = Translation.objects.filter(
            procedure=version.procedure_id, language=active_language(), is_live=True
        )
        self.rows = (
            {each.passage: each for each in rows} if active_language() != version.procedure.language else {}
        )
        self.has_outdated = False

    def of(self, passage: Passage) -> rich_text.Stored:
        row = self.rows.get(passage.key) if passage.text else None
        if row and self.is_outdated(passage):
            self.has_outdated = True
            # Only an instruction has room for the new original beside it.
            is_usable = self.takes_outdated and passage.step and passage.has_the_placeholders_of(row.text)
            row = row if is_usable else None
        return (row.text, row.rich_text) if row else (passage.text, passage.rich)

    def is_outdated(self, passage: Passage) -> bool:
        return passage.key in self.rows and self.rows[passage.key].source != passage.digest


def localise(version: Version) -> Localised:
    """Return a version in the reader's language, with the app's labels and screenshots in it."""
    language, wording = active_language(), _Wording(version, takes_outdated=True)
    rows = StepPicture.objects.filter(procedure=version.procedure_id, language=language, is_accepted=True)
    pictures = {(each.step, each.source): each for each in rows.select_related("screenshot")}
    originals = list(version.steps.select_related("screenshot", "included__published"))
    steps = [
        picture.shown_in(step) if (picture := pictures.get((step.key, step.control_digest))) else step
        for step in (_translated(each, wording, language) for each in originals)
    ]
    _translate_answers(originals, steps)
    shown = copy.copy(version)
    (shown.title, _), (description, shown.rich_description), _ = map(wording.of, detail_passages(version))
    shown.description = _with_labels(description, originals, language)
    shown.is_translation_outdated = wording.has_outdated and wording.takes_outdated
    if any(each.picture_id for each in steps):
        shown.result = None  # It would be the only picture in the recorded language.
    shown.shown_steps = steps
    return Localised(shown, steps)


def with_local_picture(step: Step) -> Step:
    own = {
        "step": step.key,
        "source": step.control_digest,
        "language": active_language(),
        "is_accepted": True,
    }
    picture = StepPicture.objects.filter(procedure=step.version.procedure_id, **own).first()
    return picture.shown_in(step) if picture else step


def localise_for_a_run(steps: Iterable[Step], app_language: str | None) -> list[Step]:
    """Return a run's steps with the labels of the app as it is open. An outdated translation is not used."""
    wordings: dict[UUID, _Wording] = {}
    found = []
    for step in steps:
        if step.version_id not in wordings:
            wordings[step.version_id] = _Wording(step.version, takes_outdated=False)
        own = _translated(step.unscoped or step, wordings[step.version_id], app_language)
        found.append(own.within(step.includers) if step.includers else own)
    return found


def languages_of(procedure: Procedure) -> list[tuple[str, str]]:
    """Return the code and name of its own language, and of each in which it has wording or screenshots."""
    codes = {
        procedure.language,
        *procedure.translations.filter(is_live=True).values_list("language", flat=True),
        *procedure.step_pictures.filter(is_accepted=True).values_list("language", flat=True),
    }
    return [(code, name) for code, name in settings.LANGUAGES if code in codes]


def local_title(version: Version) -> str:
    return _Wording(version, takes_outdated=True).of(detail_passages(version)[0])[0]


def _translated(step: Step, wording: _Wording, app_language: str | None) -> Step:
    if not (wording.rows or step.label_in(app_language) or active_language() != settings.LANGUAGE_CODE):
        return copy.copy(step)
    shown, passages = copy.copy(step), {each.key: each for each in step_passages(step, 0)}
    texts = {key: wording.of(each) for key, each in passages.items()}
    shown.heading, shown.alt_text = (texts[f"{step.key}.{name}"][0] for name in ("heading", "alt_text"))
    shown.instruction, shown.rich_instruction = texts[key := f"{step.key}.instruction"]
    if wording.is_outdated(passages[key]) and shown.instruction != step.instruction:
        shown.original = step
    if label := step.label_in(app_language):
        shown.instruction = with_value(shown.instruction, "label", quotable(label))
    if step.kind == Step.Kind.QUESTION:
        shown.options = [texts[answer_key(step, each)][0] for each in step.options]
    names = {key.removeprefix("value."): text for key, (text, _) in texts.items() if key.startswith("value.")}
    if (
        label
        and (slot := step.bound.enters)
        and step.parsed_target
        and names.get(slot.key) == step.parsed_target.label
    ):
        names[slot.key] = label
    shown.bound = Binding.read(_with_names(step.binding, names)) if wording.rows or label else step.bound
    return shown


def _with_labels(description: str, steps: list[Step], language: str) -> str:
    """Let a generated description name the fields as the app does in this language."""
    labels = {each.parsed_target.label: each.label_in(language) for each in steps if each.parsed_target}
    is_generated = isinstance(description, Message)
    return (
        with_values_changed(description, lambda each: labels.get(each) or each)
        if is_generated
        else description
    )


def _translate_answers(originals: list[Step], steps: list[Step]) -> None:
    answers = {
        (old.key, answer): new.options[at]
        for old, new in zip(originals, steps, strict=True)
        for at, answer in enumerate(old.options)
    }
    for step in steps:
        step.on_answer = (
            answers.get((step.depends_on, step.on_answer), step.on_answer) if step.depends_on else ""
        )


def _with_names(part: Any, names: Mapping[str, str]) -> Any:
    """Return a part of a binding, with its slots' labels replaced."""
    if isinstance(part, list):
        return [_with_names(each, names) for each in part]
    if not isinstance(part, dict):
        return part
    own = {"label": names[part["key"]]} if "label" in part and part.get("key") in names else {}
    return {name: _with_names(each, names) for name, each in part.items()} | own

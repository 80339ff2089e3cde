"""The bundle: Stepmark's lossless file format. Every import is converted to it before it is stored."""

import hashlib
import io
import json
import zipfile
from dataclasses import dataclass, field
from typing import Annotated, Literal, Self
from uuid import UUID, uuid4

from pydantic import AfterValidator, AwareDatetime, Field, model_validator

from composer.text.documents import TextDocument
from core import limits
from core.conditions.types import Conditions
from core.documents import Document, read_json
from core.effects.recorded import StepEffects
from core.errors import Invalid
from core.logic import DECISION, EACH_ROW, LOGIC_KINDS, VALUE_TESTS, Logic, LogicKind
from core.messages import say
from core.screen.bindings import Binding
from core.screen.elements import Text, Url, Value
from core.screen.events import EventType
from core.screen.framing import Markup
from core.screen.targets import Target
from infra.zips import Zip, normalise_path
from procedures import rich_text
from procedures.compositions import Composition
from recorder.images import Picture, read_picture

MANIFEST = "procedure.json"
# Version 2 added steps with `logic`, inputs' types and translations. A bundle with none is written as 1.
VERSION = 2
Index = Annotated[int, Field(strict=True, ge=0)]
Language = Annotated[str, Field(pattern=r"^[a-z][a-z-]{1,9}$")]


def _validate_document(document: TextDocument) -> TextDocument:
    if fault := rich_text.find_fault(document):
        raise ValueError(fault)
    return document


RichText = Annotated[TextDocument, AfterValidator(_validate_document)] | None


class BundledSite(Document):
    name: str = Field(min_length=1, max_length=100)
    origins: list[Text] = Field(min_length=1)


class BundledStep(Document):
    key: UUID = Field(default_factory=uuid4)
    kind: Literal[
        "action", "note", "tip", "warning", "manual", "question", "procedure", "compose", "ask", LogicKind
    ] = "action"
    action: EventType = "other"
    heading: str = Field("", max_length=200)
    instruction: str = Field(min_length=1, max_length=limits.GUIDE_TEXT_CHARS)
    rich_instruction: RichText = None
    example: Value = ""
    value: Value = ""
    option: Text = ""
    is_optional: bool = False
    options: list[Text] = Field([], max_length=limits.QUESTION_ANSWERS)
    composition: Composition | None = None
    logic: Logic | None = None
    depends_on: UUID | None = None
    on_answer: Text = ""
    binding: Binding = Binding()
    url: Url = ""
    target: Target | None = None
    destination: Target | None = None
    preconditions: Conditions = []
    success_conditions: Conditions = []
    effects: StepEffects | None = None
    labels: Annotated[dict[Text, Text], Field(max_length=limits.STEP_LANGUAGES)] = {}
    access: Literal["", "read", "write"] = ""
    markup: Markup = Markup()
    site: Index | None = None
    included: Index | None = None
    """An index into the bundle's procedures, as `site` is into its sites."""
    screenshot: Text | None = None
    """The path of a file in the bundle."""
    alt_text: Text = ""
    result_screenshot: Text | None = None

    @property
    def pictures(self) -> set[str]:
        return set(filter(None, [self.screenshot, self.result_screenshot]))

    def validate_logic(self) -> None:
        test, binding = self.logic and self.logic.test, self.binding
        faults = (
            not (self.logic and self.kind in LOGIC_KINDS),
            self.options != {"decide": DECISION, "repeat": [EACH_ROW]}.get(self.kind, []),
            bool(test) != (self.kind in ("decide", "wait")),
            bool(binding.sets) != (self.kind in ("repeat", "read")),
            test in VALUE_TESTS and not binding.operands,
        )
        if any(faults):
            name = self.instruction[:60]
            raise ValueError(say("“{step}” lacks the logic, answers or values of its kind.", step=name))


class BundledVersion(Document):
    number: Annotated[int, Field(strict=True, ge=1, lt=2**31)] | None = None
    """None for the draft."""
    published_at: AwareDatetime | None = None
    title: str = Field(min_length=1, max_length=200)
    description: Value = ""
    rich_description: RichText = None
    phrases: Value = ""
    steps: list[BundledStep] = Field(max_length=limits.RUN_STEPS)

    @model_validator(mode="after")
    def _validate_consistency(self) -> Self:
        if self.number and not self.steps:
            raise ValueError(say("A published version has at least one step."))
        answers: dict[UUID | None, list[str]] = {None: [""]}
        for step in self.steps:
            if step.key in answers or step.on_answer not in answers.get(step.depends_on, []):
                name = step.instruction[:60]
                raise ValueError(say("“{step}” repeats a key, or depends on no earlier answer.", step=name))
            if step.kind in LOGIC_KINDS or step.logic:
                step.validate_logic()
            elif (step.kind == "question") != (len(step.options) > 1):
                raise ValueError(say("A question, and nothing else, has two or more answers."))
            writes = step.composition and ("ask" if step.composition.prompt else "compose")
            if writes != (step.kind if step.kind in ("compose", "ask") else None):
                raise ValueError(
                    say(
                        "A step that composes has outputs, one that asks has a prompt, "
                        "and no other has either."
                    )
                )
            answers[step.key] = step.options
        if (self.number is None) != (self.published_at is None):
            raise ValueError(say("A version has a number and a time of publishing, or neither."))
        return self


class BundledTranslation(Document):
    language: Language
    passage: str = Field(min_length=1, max_length=300)
    source: str = Field(max_length=32)
    text: str = Field(min_length=1, max_length=limits.GUIDE_TEXT_CHARS)
    rich_text: RichText = None
    is_live: bool = True


class BundledPicture(Document):
    """A step's screenshot in another language."""

    language: Language
    step: UUID
    screenshot: Text
    target: Target


class BundledProcedure(Document):
    site: Index | None = None
    is_redacted: bool = False
    archived_at: AwareDatetime | None = None
    folder: Annotated[str, Field(min_length=1, max_length=2000)] | None = None
    """Its path, as in “People / Leave”."""
    tags: list[Text] = []
    versions: list[BundledVersion] = Field(min_length=1)
    language: Language | None = None
    translations: list[BundledTranslation] | None = None
    local_pictures: list[BundledPicture] | None = None

    @property
    def pictures(self) -> set[str]:
        own = {path for each in self.versions for step in each.steps for path in step.pictures}
        return own | {each.screenshot for each in self.local_pictures or ()}

    @model_validator(mode="after")
    def _validate_consistency(self) -> Self:
        places: list[object] = [
            (each.language, each.passage, each.is_live) for each in self.translations or ()
        ]
        places += [(each.language, each.step) for each in self.local_pictures or ()]
        if len(set(places)) < len(places):
            raise ValueError(say("It has a translation twice."))
        return self


class Manifest(Document):
    format: Literal["procedure"] = "procedure"
    version: int = 1
    sites: list[BundledSite] = []
    procedures: list[BundledProcedure] = Field(min_length=1)
    """The exported procedure, followed by those that it includes."""

    @property
    def steps(self) -> list[BundledStep]:
        return [step for each in self.procedures for version in each.versions for step in version.steps]

    @model_validator(mode="after")
    def _validate_consistency(self) -> Self:
        sites = [*(each.site for each in self.procedures), *(each.site for each in self.steps)]
        if any(site is not None and site >= len(self.sites) for site in sites):
            raise ValueError(say("It names a site that it does not hold."))
        if any((each.included or 0) >= len(self.procedures) for each in self.steps):
            raise ValueError(say("It includes a procedure that it does not hold."))
        numbers = ([version.number for version in each.versions] for each in self.procedures)
        if any(len(set(each)) < len(each) for each in numbers):
            raise ValueError(say("Two versions have the same number."))
        return self


@dataclass
class Bundle:
    manifest: Manifest
    pictures: dict[str, Picture] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    """What could not be carried over from another format."""


def picture_path(picture: Picture) -> str:
    return f"screenshots/{hashlib.sha256(picture.content).hexdigest()[:32]}.{picture.format}"


def write(bundle: Bundle) -> bytes:
    """Zip a bundle. The same content always gives the same bytes."""
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w") as archive:
        is_new = any(
            each.logic or any(one.type for one in each.binding.uses) for each in bundle.manifest.steps
        )
        is_new |= any(each.translations or each.local_pictures for each in bundle.manifest.procedures)
        manifest = bundle.manifest.replace(version=VERSION if is_new else 1)
        text = json.dumps(manifest.as_json(), ensure_ascii=False, indent=1, sort_keys=True)
        archive.writestr(zipfile.ZipInfo(MANIFEST), text, zipfile.ZIP_DEFLATED)
        for path, picture in sorted(bundle.pictures.items()):
            archive.writestr(zipfile.ZipInfo(path), picture.content)
    return output.getvalue()


def read(archive: Zip, folder: str) -> Bundle:
    content = archive.read(folder + MANIFEST, limits.GUIDES_BYTES)
    data = read_json(content, field=MANIFEST, most_values=limits.GUIDES_BYTES)
    if isinstance(data, dict) and isinstance(data.get("version"), int) and data["version"] > VERSION:
        raise Invalid(say("A later Stepmark exported this bundle. Upgrade to import it."))
    bundle = Bundle(Manifest.read(data))
    for path in {path for each in bundle.manifest.procedures for path in each.pictures}:
        if folder + normalise_path(path) not in archive.entries:
            raise Invalid(say("“{path}” is not in the bundle.", path=path))
        bundle.pictures[path] = read_picture(archive.read(folder + normalise_path(path), limits.IMAGE_BYTES))
    return bundle

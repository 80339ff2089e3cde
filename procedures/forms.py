from collections.abc import Callable, Iterable
from typing import Any, cast, get_args

from django import forms
from django.db.models import QuerySet
from django.http import QueryDict
from django.utils.translation import gettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from composer.examples import EXAMPLES, Example
from composer.models import Template
from composer.text.documents import TextDocument
from composer.text.plain import from_plain
from core import limits
from core.conditions.types import Condition, read_conditions
from core.documents import read_json, storable_text
from core.errors import Invalid, Refusal
from core.messages import say
from core.screen.bindings import Slot
from core.screen.framing import Markup
from infra.languages import words
from infra.web.forms import LinesField
from procedures.models import WRITTEN_KINDS, Answer, Folder, Procedure, Step
from procedures.rich_text import read_document
from procedures.services.captures import SOURCES
from procedures.services.inputs import InputKind, Mode
from procedures.services.library import folder_paths
from teams.models import Group, Membership, Role


class RichTextField(forms.CharField):
    """The document that `<rich-text>` sends. Without scripts, its text area sends plain text instead."""

    widget = forms.HiddenInput

    def __init__(self) -> None:
        super().__init__(required=False, label=_("The text"))

    def to_python(self, value: Any) -> Any:
        try:
            return read_document(read_json(value), "text") if value else None
        except Refusal as refusal:
            raise forms.ValidationError(words(refusal.message)) from None


class TitleForm(forms.Form):
    title = forms.CharField(
        max_length=200, widget=forms.TextInput({"autofocus": True, "dir": "auto"}), label=_("Title")
    )


class DetailsForm(forms.Form):
    title = forms.CharField(max_length=200, label=_("Title"))
    description = forms.CharField(required=False, max_length=limits.GUIDE_TEXT_CHARS, label=_("Description"))
    rich_description = RichTextField()
    phrases = forms.CharField(required=False, max_length=2000, label=_("Phrases"))


class ProcedureChoiceForm(forms.Form):
    def __init__(self, data: Any, procedures: QuerySet[Procedure], **options: Any) -> None:
        super().__init__(data, **options)
        for field in self.fields.values():
            if isinstance(field, forms.ModelChoiceField):
                field.queryset = procedures


class NewStepForm(ProcedureChoiceForm):
    kind = forms.ChoiceField(label=_("What is it?"), choices=WRITTEN_KINDS)
    instruction = forms.CharField(label=_("What it says"), required=False, max_length=limits.GUIDE_TEXT_CHARS)
    rich_instruction = RichTextField()
    options = LinesField(
        label=_("Answers"),
        required=False,
        widget=forms.Textarea(attrs={"rows": 2}),
        help_text=_("One a line. Each later step can then be tied to one of them."),
    )
    included = forms.ModelChoiceField(
        Procedure.objects.none(),
        label=_("Procedure"),
        required=False,
        help_text=_("Runs use its latest published version."),
    )
    template = forms.ChoiceField(label=_("Start from"), required=False)
    prompt = forms.ChoiceField(
        label=_("What to send"), required=False, help_text=_("A text that an earlier step writes.")
    )

    @property
    def typed(self) -> TextDocument:
        """What the editor starts with: nothing, or the text of a form that is shown again."""
        return getattr(self, "cleaned_data", {}).get("rich_instruction") or from_plain(
            self.data.get("instruction", "")
        )

    def set_choices(self, templates: Iterable[Template], texts: Iterable[Slot]) -> None:
        self.starts: dict[str, Template | Example] = {str(each.pk): each for each in templates} | EXAMPLES
        example = gettext("{name} (example)")
        names = [
            (key, example.format(name=each.name) if key in EXAMPLES else each.name)
            for key, each in self.starts.items()
        ]
        cast(forms.ChoiceField, self.fields["template"]).choices = [("", gettext("An empty text")), *names]
        cast(forms.ChoiceField, self.fields["prompt"]).choices = [(each.path, each.label) for each in texts]

    def clean_template(self) -> Template | Example | None:
        return self.starts.get(self.cleaned_data["template"])


class CaptureForm(forms.Form):
    label = forms.CharField(label=_("Call it"), max_length=100)
    source = forms.ChoiceField(label=_("It is in"), choices=list(SOURCES.items()))
    which = forms.CharField(label=_("Name or number"), required=False, max_length=200)
    after = forms.CharField(label=_("After the words"), required=False, max_length=200)
    before = forms.CharField(label=_("Before the words"), required=False, max_length=200)


class InstructionForm(forms.Form):
    instruction = forms.CharField(required=False, max_length=limits.GUIDE_TEXT_CHARS, label=_("Instruction"))
    rich_instruction = RichTextField()


class StepForm(InstructionForm):
    kind = forms.CharField(required=False, label=_("Kind"))
    heading = forms.CharField(required=False, max_length=200, label=_("Heading"))
    alt_text = forms.CharField(required=False, label=_("Alt text"))
    example = forms.CharField(required=False, max_length=limits.VALUE_CHARS, label=_("Example"))
    is_optional = forms.BooleanField(required=False, label=_("Is optional"))
    options = LinesField(required=False, label=_("Options"))
    only_if = forms.CharField(required=False, label=_("Only if"))

    def clean_only_if(self) -> Answer:
        question, answer = self.cleaned_data["only_if"].partition(" ")[::2]
        return Answer.read({"question": question or None, "answer": answer})


class AccessForm(forms.Form):
    access = Step._meta.get_field("access").formfield()


class InputForm(forms.Form):
    mode = forms.ChoiceField(choices=[(each, each) for each in get_args(Mode)], label=_("Mode"))
    name = forms.CharField(required=False, label=_("Name"))
    value = forms.CharField(required=False, max_length=limits.VALUE_CHARS, label=_("Value"))
    text = forms.CharField(required=False, label=_("Text"))
    kind = forms.ChoiceField(
        choices=[(each, each) for each in get_args(InputKind)], required=False, label=_("Kind")
    )
    choices = LinesField(required=False, label=_("Choices"))
    is_optional = forms.NullBooleanField(required=False, label=_("Is optional"))

    def clean(self) -> dict[str, Any]:
        path = self.cleaned_data.pop("text", "")
        kind = self.cleaned_data.get("kind") or None
        self.cleaned_data |= {
            "kind": kind,
            "choices": self.cleaned_data.get("choices") if kind == "choice" else None,
        }
        enters_a_text = self.cleaned_data.get("mode") in ("markdown", "text")
        return self.cleaned_data | ({"value": path} if enters_a_text else {})


class MoveForm(forms.Form):
    to = forms.IntegerField(label=pgettext_lazy("a step’s position", "Place"))


def read_markup(data: QueryDict) -> Markup:
    """Read markup from the markup page's form, which has a row of number fields for each mark."""

    def groups(name: str, size: int) -> list[list[int]]:
        try:
            numbers = list(map(int, data.getlist(name)))
        except ValueError:
            raise Invalid(say("Give each position as a whole number.")) from None
        return [numbers[at : at + size] for at in range(0, len(numbers), size)]

    captions = zip(groups("at", 2), map(str.strip, data.getlist("text")), strict=False)
    return Markup.read(
        {
            "crop": next(iter(groups("crop", 4)), None),
            "arrows": groups("arrow", 4),
            "captions": [{"at": at, "text": storable_text(text)} for at, text in captions if text],
            "hides_marker": "crop" in data and "marker" not in data,
        }
    )


class MemberChoice(forms.ModelChoiceField):
    def label_from_instance(self, obj: Any) -> str:
        return str(obj.user)


class MembersChoice(forms.ModelMultipleChoiceField):
    def label_from_instance(self, obj: Any) -> str:
        return str(obj.user)


class FolderChoice(forms.ModelChoiceField):
    """A `TeamChoiceForm` labels its choices with their paths."""


class TeamChoiceForm(forms.Form):
    """A form whose model choices are limited to the rows that the member may see."""

    def __init__(self, data: Any, member: Membership, **options: Any) -> None:
        super().__init__(data, **options)
        for field in self.fields.values():
            if isinstance(field, forms.ModelChoiceField):
                field.queryset = cast(Any, field.queryset).visible_to(member)
            if isinstance(field, FolderChoice):
                field.widget.choices = [("", field.empty_label), *folder_paths(member).items()]


MEMBERS = (
    Membership.objects.get_queryset().select_related("user", "team").order_by("user__name", "user__email")
)
EDITORS = MEMBERS.exclude(role=Role.MEMBER)


class OrganiseForm(TeamChoiceForm):
    folder = FolderChoice(
        Folder.objects.all(), required=False, empty_label=pgettext_lazy("folder", "None"), label=_("Folder")
    )
    new_folder = forms.CharField(
        label=_("Or a new folder"),
        required=False,
        max_length=800,
        help_text=_("“People / Leave” puts it inside another."),
    )
    tags = forms.CharField(required=False, help_text=_("With commas between them."), label=_("Tags"))
    owner = MemberChoice(
        EDITORS,
        required=False,
        empty_label=_("As it is"),
        help_text=_("They are notified of comments."),
        label=_("Owner"),
    )


class ReviewForm(TeamChoiceForm):
    reviewer = MemberChoice(EDITORS, required=False, empty_label=_("Any other editor"), label=_("Reviewer"))
    note = forms.CharField(
        required=False, max_length=limits.COMMENT_CHARS, widget=forms.Textarea({"rows": 2}), label=_("Note")
    )


class VerdictForm(forms.Form):
    answer = forms.CharField(
        label=_("What you think"),
        required=False,
        max_length=limits.COMMENT_CHARS,
        widget=forms.Textarea({"rows": 2}),
    )


class GroupsChoice(forms.ModelMultipleChoiceField):
    widget = forms.CheckboxSelectMultiple

    def __init__(self, **options: Any) -> None:
        super().__init__(Group.objects.all(), required=False, **options)


class AssignForm(TeamChoiceForm):
    groups = GroupsChoice(
        label=_("Assign it to groups"), help_text=_("Whoever joins later gets it too, with as many days.")
    )
    members = MembersChoice(
        MEMBERS, label=_("Assign it to"), required=False, widget=forms.CheckboxSelectMultiple
    )
    due_on = forms.DateField(label=_("Due by"), required=False, widget=forms.DateInput({"type": "date"}))

    def __init__(self, data: Any, member: Membership) -> None:
        super().__init__(data, member)
        if not Group.objects.visible_to(member).exists():
            del self.fields["groups"]


class LinkForm(forms.Form):
    days = forms.TypedChoiceField(
        label=_("It works"),
        choices=[
            (0, _("Until it is revoked")),
            (1, _("For a day")),
            (7, _("For a week")),
            (30, _("For 30 days")),
            (365, _("For a year")),
        ],
        coerce=int,
    )


class CommentForm(forms.Form):
    text = forms.CharField(label=pgettext_lazy("noun", "Comment"), max_length=limits.COMMENT_CHARS)


class FolderForm(TeamChoiceForm):
    name = forms.CharField(label=_("New folder"), max_length=100)
    parent = FolderChoice(
        Folder.objects.all(), label=_("Inside"), required=False, empty_label=_("The top level")
    )


class LimitsForm(TeamChoiceForm):
    limits_reading = forms.BooleanField(label=_("Limit who may read it"), required=False)
    readers = GroupsChoice(label=_("Groups that may read"))
    limits_editing = forms.BooleanField(label=_("Limit who may edit it"), required=False)
    editors = GroupsChoice(
        label=_("Groups that may edit"),
        help_text=_("Their editors may edit, and all of their people may read."),
    )

    def clean(self) -> dict[str, Any]:
        for flag, groups in (("limits_reading", "readers"), ("limits_editing", "editors")):
            if self.cleaned_data.get(groups) and not self.cleaned_data[flag]:
                self.add_error(flag, _("Turn this on too, or choose no group below."))
        return self.cleaned_data

    def limits(self) -> dict[str, Any]:
        chosen = self.cleaned_data
        return {
            "readers": chosen["readers"] if chosen["limits_reading"] else None,
            "editors": chosen["editors"] if chosen["limits_editing"] else None,
        }


class CollectionForm(forms.Form):
    title = forms.CharField(label=_("New collection"), max_length=200)


class GuideForm(TeamChoiceForm):
    procedure = forms.ModelChoiceField(Procedure.objects.all(), label=_("Procedure"))


def _target_named(text: str) -> dict[str, Any]:
    return {"a11y": {"name": text}}


def _state(state: str, expected: bool) -> dict[str, Any]:
    return {"kind": "element_state", "state": state, "expected": expected}


def _page(page_type: str) -> dict[str, Any]:
    return {"kind": "page_type", "page_type": page_type}


class ConditionForm(forms.Form):
    """A new condition: a phrase to pick, and the text that completes it."""

    WITH_TEXT: dict[str, tuple[Any, Callable[[str], dict[str, Any]]]] = {
        "text_shown": (_("The page says…"), lambda text: {"pattern": text}),
        "url_pattern": (_("The address is…"), lambda text: {"pattern": text}),
        "app": (_("The window belongs to the desktop app…"), lambda text: {"name": text}),
        "element_present": (_("There is a control named…"), lambda text: {"target": _target_named(text)}),
        "element_absent": (_("There is no control named…"), lambda text: {"target": _target_named(text)}),
        "element_value": (_("This step’s field is set to…"), lambda text: {"equals": text}),
    }
    COMPLETE: dict[str, tuple[Any, dict[str, Any]]] = {
        "changed": (_("The page has changed"), {"kind": "page_changed"}),
        "filled": (_("This step’s field is filled in"), {"kind": "element_value"}),
        "gone": (_("This step’s control has gone"), {"kind": "element_absent"}),
        "not ticked": (_("This step’s control is not ticked"), _state("checked", False)),
        "ticked": (_("This step’s control is ticked"), _state("checked", True)),
        "enabled": (_("This step’s control is enabled"), _state("disabled", False)),
        "disabled": (_("This step’s control is disabled"), _state("disabled", True)),
        "closed": (_("This step’s control is closed"), _state("expanded", False)),
        "open": (_("This step’s control is open"), _state("expanded", True)),
        "off": (_("This step’s control is off"), _state("pressed", False)),
        "on": (_("This step’s control is on"), _state("pressed", True)),
        "not selected": (_("This step’s control is not selected"), _state("selected", False)),
        "selected": (_("This step’s control is selected"), _state("selected", True)),
        "login": (_("The page is a sign-in page"), _page("login")),
        "form": (_("The page is a form"), _page("form")),
        "list": (_("The page is a list"), _page("list")),
        "dialog": (_("The page is a dialog"), _page("dialog")),
        "content": (_("The page is a page to read"), _page("content")),
    }

    when = forms.ChoiceField(
        choices=[("success_conditions", _("Done when")), ("preconditions", _("Starts when"))],
        widget=forms.Select({"aria-label": _("When it applies")}),
        label=_("When"),
    )
    phrase = forms.ChoiceField(
        choices=[(key, entry[0]) for key, entry in (WITH_TEXT | COMPLETE).items()],
        widget=forms.Select({"aria-label": _("Kind of condition")}),
        label=_("Phrase"),
    )
    text = forms.CharField(
        required=False,
        max_length=limits.TEXT_CHARS,
        widget=forms.TextInput(
            {"aria-label": _("Text of the condition"), "placeholder": _("Text, if needed")}
        ),
        label=_("Text"),
    )

    def condition(self) -> Condition:
        phrase, text = self.cleaned_data["phrase"], self.cleaned_data["text"]
        if phrase in self.COMPLETE:
            data = self.COMPLETE[phrase][1]
        elif not text:
            raise Invalid(say("Complete the condition with some text."), field="text")
        elif phrase == "url_pattern" and not text.startswith("/"):
            raise Invalid(say("Give the address from its first slash, as in /tickets/{id}/."), field="text")
        else:
            data = {"kind": phrase, **self.WITH_TEXT[phrase][1](text)}
        if phrase == "changed" and self.cleaned_data["when"] == "preconditions":
            raise Invalid(say("“The page has changed” only works with “Done when”."), field="phrase")
        return read_conditions([data])[0]

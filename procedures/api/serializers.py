from typing import Any, get_args
from uuid import UUID

from drf_spectacular.utils import extend_schema_field
from pydantic import RootModel
from rest_framework import serializers
from rest_framework.reverse import reverse

from composer.api import OutputList
from composer.models import Template
from composer.text.documents import TextDocument
from core import limits
from core.conditions.types import Conditions
from core.effects.classifier import Classification
from core.effects.recorded import StepEffects
from core.logic import DECISION, Logic, LogicKind, Test
from core.screen.bindings import Binding, Slot
from core.screen.framing import Markup
from core.screen.targets import Target
from infra.api.fields import DocumentField, DumpedField, ModelSerializer, TextField, VisibleField
from procedures.compositions import Composition
from procedures.models import WRITTEN_KINDS, Answer, Folder, Procedure, Review, Step, Version
from procedures.services.captures import SOURCES
from procedures.services.inputs import InputKind, Mode
from procedures.services.pictures import read_upload
from recorder.images import Picture
from recorder.models import Recording
from teams.models import Membership


class ConditionList(RootModel[Conditions]):
    pass


class StepSerializer(ModelSerializer):
    id = serializers.UUIDField(source="key", read_only=True)
    kind = serializers.ChoiceField(Step.Kind.choices)
    instruction = TextField(help_text="As plain text.")
    rich_instruction = DocumentField(
        TextDocument, required=False, allow_null=True, help_text="Null if it has no formatting."
    )
    target = DocumentField(Target, read_only=True, allow_null=True)
    destination = DocumentField(Target, read_only=True, allow_null=True)
    binding = DocumentField(Binding, read_only=True)
    composition = DocumentField(Composition, read_only=True, allow_null=True)
    logic = DocumentField(Logic, read_only=True, allow_null=True)
    preconditions = DocumentField(ConditionList, required=False)
    success_conditions = DocumentField(ConditionList, required=False)
    options = serializers.ListField(
        child=TextField(allow_blank=True), required=False, help_text="A question's answers."
    )
    only_if = DumpedField(Answer, required=False)
    markup = DocumentField(Markup, required=False)
    classification = DumpedField(Classification, read_only=True, allow_null=True)
    effects = DocumentField(StepEffects, read_only=True, allow_null=True)
    screenshot = serializers.SerializerMethodField()
    screenshot_id = serializers.UUIDField(read_only=True, allow_null=True)

    class Meta:
        model = Step
        read_only_fields = ["included", "template", "action", "value", "site", "url"]
        fields = ["id", "kind", "heading", "instruction", "example", "is_optional", "options", "only_if"]
        fields += ["binding", "composition", *read_only_fields, "target", "destination"]
        fields += ["preconditions", "success_conditions", "access", "classification", "effects", "markup"]
        fields += ["screenshot", "screenshot_id", "alt_text", "rich_instruction", "logic"]

    def validate_only_if(self, data: object) -> Answer:
        return Answer.read(data)

    def validate_markup(self, data: object) -> Markup:
        return Markup.read(data)

    def get_screenshot(self, step: Step) -> str | None:
        if step.screenshot_id is None:
            return None
        arguments = [step.version.procedure_id, step.pk]
        return reverse("api:procedure-screenshot", arguments, request=self.context["request"])


class VersionSerializer(serializers.ModelSerializer[Version]):
    rich_description = DocumentField(TextDocument, allow_null=True)
    steps = StepSerializer(many=True)
    inputs = serializers.SerializerMethodField()
    fingerprint = serializers.CharField(help_text="Send it as `If-Match` to detect a colleague’s change.")

    class Meta:
        model = Version
        fields = ["number", "format", "title", "description", "phrases", "published_at", "fingerprint"]
        fields += ["rich_description", "inputs", "steps"]

    @extend_schema_field(serializers.ListField(child=DocumentField(Slot)))
    def get_inputs(self, version: Version) -> list[dict[str, Any]]:
        return [slot.as_json() for slot, _ in version.inputs]


class ReviewSerializer(serializers.ModelSerializer[Review]):
    asked_by = serializers.EmailField(source="asked_by.email")
    decided_by = serializers.EmailField(source="decided_by.email", allow_null=True)
    allows_publishing = serializers.BooleanField(help_text="Whether the current draft is approved.")

    class Meta:
        model = Review
        fields = ["status", "asked_by", "reviewer", "note", "decided_by", "answer", "allows_publishing"]


class FilesSerializer(serializers.Serializer):
    files = serializers.ListField(child=serializers.FileField())


class NewProcedureSerializer(serializers.Serializer):
    workflow = serializers.UUIDField(required=False, help_text="The workflow to make it from.")
    title = TextField(required=False, help_text="Without a workflow, the title of an empty draft.")


class PictureSerializer(serializers.Serializer):
    picture = serializers.FileField(help_text="A PNG, JPEG, WebP or GIF.", allow_empty_file=True)
    alt_text = TextField(required=False, allow_blank=True)
    below = serializers.BooleanField(
        required=False, help_text="Keep the step’s picture, and add this under it."
    )

    def validate_picture(self, file: Any) -> Picture:
        return read_upload(file)


class DetailsSerializer(serializers.Serializer):
    title = TextField(required=False)
    description = TextField(required=False, allow_blank=True, max_length=limits.GUIDE_TEXT_CHARS)
    rich_description = DocumentField(TextDocument, required=False, allow_null=True)
    phrases = TextField(required=False, allow_blank=True, max_length=2000)


class NewStepSerializer(serializers.Serializer):
    kind = serializers.ChoiceField(WRITTEN_KINDS)
    after = serializers.UUIDField(required=False, allow_null=True, help_text="Omit it to add at the start.")
    instruction = TextField(required=False)
    rich_instruction = DocumentField(TextDocument, required=False, allow_null=True)
    options = serializers.ListField(child=TextField(allow_blank=True), required=False)
    included = VisibleField(queryset=Procedure.objects.all(), required=False)
    template = VisibleField(queryset=Template.objects.all(), required=False, help_text="For `compose`.")
    prompt = TextField(required=False, help_text="For `ask`: the path of what to send.")


class CompositionSerializer(serializers.Serializer):
    name = TextField(required=False, help_text="The NAME in `vars.NAME.KEY`.")
    outputs = DocumentField(OutputList, required=False)
    prompt = TextField(required=False)
    renamed = serializers.DictField(
        child=TextField(), required=False, help_text="Maps new keys to old ones. Later steps are updated."
    )


class CaptureSerializer(serializers.Serializer):
    label = TextField(max_length=100)  # type: ignore[assignment]
    source = serializers.ChoiceField(list(SOURCES))  # type: ignore[assignment]
    which = TextField(required=False, max_length=200, help_text="A field’s label, or a part of the address.")
    after = TextField(required=False, max_length=200, help_text="The words that the value comes after.")
    before = TextField(required=False, max_length=200, help_text="The words that it comes before.")


class PlaceSerializer(serializers.Serializer):
    to = serializers.IntegerField(min_value=0, help_text="Its new place, counting from 0.")


class InputSerializer(serializers.Serializer):
    mode = serializers.ChoiceField(get_args(Mode))
    name = TextField(required=False, max_length=100)
    value = TextField(
        required=False,
        max_length=limits.VALUE_CHARS,
        help_text="The default, the constant, or a text’s path.",
    )
    kind = serializers.ChoiceField(get_args(InputKind), required=False)
    choices = serializers.ListField(
        child=TextField(max_length=limits.TEXT_CHARS), required=False, max_length=limits.LOOP_ROWS
    )
    is_optional = serializers.BooleanField(
        required=False, help_text="If it is left empty, its steps are left out."
    )


class LogicSerializer(serializers.Serializer):
    test = serializers.ChoiceField(get_args(Test), required=False)
    value = TextField(
        required=False, allow_blank=True, help_text="The key of the input or variable to test or look for."
    )
    other = TextField(required=False, allow_blank=True, help_text="The key of the value to compare it with.")
    text = TextField(required=False, allow_blank=True, help_text="In the place of the last of those.")
    name = TextField(required=False, help_text="Of a new input, or of the rows that are read.")
    is_negated = serializers.BooleanField(required=False)
    seconds = serializers.IntegerField(required=False, min_value=1, max_value=limits.WAIT_SECONDS)
    reloads = serializers.BooleanField(required=False)
    bound = serializers.IntegerField(required=False, min_value=1, max_value=limits.LOOP_ROWS)
    is_one_page = serializers.BooleanField(required=False)
    is_failure = serializers.BooleanField(required=False)


class NewLogicSerializer(LogicSerializer):
    kind = serializers.ChoiceField(get_args(LogicKind))
    after = serializers.UUIDField(required=False, allow_null=True, help_text="Omit it to add at the start.")
    until = serializers.UUIDField(
        required=False, help_text="The last step to repeat, or to do after `answer`."
    )
    answer = serializers.ChoiceField(DECISION, required=False)
    rows_of = serializers.UUIDField(
        required=False, help_text="For `repeat`: a step that uses a control in a row."
    )
    items_of = TextField(required=False, help_text="For `repeat`: the key of an input, which becomes a list.")
    instruction = TextField(required=False, help_text="For `end`: the result to state.")


class FromRecordingSerializer(serializers.Serializer):
    recording = VisibleField(queryset=Recording.objects.all())


class PointingSerializer(FromRecordingSerializer):
    what = serializers.ChoiceField(
        ["target", "next"], required=False, help_text="`next` is a list’s next page."
    )


class BranchSerializer(FromRecordingSerializer):
    test = serializers.IntegerField(
        required=False, allow_null=True, help_text="Its index. Without it, the person is asked."
    )


class ProposedTestSerializer(serializers.Serializer):
    sentence = serializers.CharField()
    own_answer = serializers.CharField(help_text="The answer after which the draft’s steps are done.")


class ProposalSerializer(serializers.Serializer):
    at = serializers.IntegerField(help_text="The index at which the two ways part.")
    own = serializers.ListField(child=serializers.CharField())
    other = serializers.ListField(child=serializers.CharField())
    tests = ProposedTestSerializer(many=True)


class InsertionSerializer(FromRecordingSerializer):
    answer = TextField(required=False, help_text="The answer to the step `after` for which they are done.")
    after = serializers.UUIDField(required=False, allow_null=True, help_text="Omit it to add at the start.")
    events = serializers.ListField(child=serializers.UUIDField(), required=False, help_text="Only these.")


class AttachmentSerializer(FromRecordingSerializer):
    homes = serializers.DictField(
        child=serializers.UUIDField(),
        required=False,
        help_text="Maps each event's id to a written step's id. By default they are matched by wording.",
    )

    def validate_homes(self, homes: dict[str, UUID]) -> dict[UUID, UUID]:
        return {serializers.UUIDField().to_internal_value(event): step for event, step in homes.items()}


class PlacementSerializer(serializers.Serializer):
    folder = VisibleField(queryset=Folder.objects.all(), allow_null=True)
    tags = serializers.ListField(child=TextField())
    owner = VisibleField(queryset=Membership.objects.all(), help_text="The id of a member.")


class AskingSerializer(serializers.Serializer):
    reviewer = VisibleField(queryset=Membership.objects.all(), required=False, allow_null=True)
    note = TextField(required=False, allow_blank=True, max_length=limits.COMMENT_CHARS)


class VerdictSerializer(serializers.Serializer):
    is_approved = serializers.BooleanField()
    answer = TextField(required=False, allow_blank=True, max_length=limits.COMMENT_CHARS)


class StepChangeSerializer(serializers.Serializer):
    status = serializers.ChoiceField(["same", "changed", "added", "removed"])
    old = StepSerializer(allow_null=True)
    new = StepSerializer(allow_null=True)
    notes = serializers.ListField(child=serializers.CharField())


class ComparisonSerializer(serializers.Serializer):
    details = serializers.ListField(child=serializers.CharField(), help_text="The fields that differ.")
    steps = StepChangeSerializer(many=True)

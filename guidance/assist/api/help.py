import hashlib
from uuid import UUID

from django.http import HttpResponse, HttpResponseBase
from django.utils.cache import get_conditional_response
from django_filters import BooleanFilter, FilterSet, UUIDFilter
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from core import limits
from core.protocol.help import Help, Signature
from core.protocol.inquiries import InquiryView, NewInquiry
from guidance.assist.models import Inquiry, Pin, ProcedureRequest
from guidance.assist.services import inquiries, pins, requests
from infra.api.fields import DocumentField, ModelSerializer, TextField, VisibleField
from infra.languages import words
from procedures.models import Procedure
from teams.access import get_visible
from teams.api.base import MemberView, TeamViewSet, TrashingViewSet
from teams.models import Site

PUBLISHED = Procedure.objects.in_use()


class HelpView(MemberView):
    @extend_schema(responses=Help)
    def get(self, request: Request) -> HttpResponseBase:
        """List every site's pins and published procedures, for a client to match against its pages."""
        content = pins.build_help(self.member).model_dump_json(exclude_none=True)
        tag = f'"{hashlib.sha256(content.encode()).hexdigest()}"'
        headers = {"ETag": tag, "Cache-Control": "private, no-cache"}
        response = HttpResponse(content, content_type="application/json", headers=headers)
        return get_conditional_response(request, etag=tag, response=response) or response


class Inquiries(MemberView):
    only_reads = True

    @extend_schema(request=NewInquiry, responses=InquiryView)
    def post(self, request: Request) -> Response:
        """Find the published procedure that matches a question or a person's last actions."""
        inquiry = inquiries.inquire(self.member, NewInquiry.read(request.data))
        inquiries.await_answer(inquiry)
        return _inquiry_response(inquiry)


class InquiryDetail(MemberView):
    @extend_schema(responses=InquiryView)
    def get(self, request: Request, pk: UUID) -> Response:
        return _inquiry_response(get_visible(Inquiry, self.member, pk=pk))


def _inquiry_response(inquiry: Inquiry) -> Response:
    return Response(InquiryView.model_validate(inquiry, from_attributes=True).as_json(words))


class PinSerializer(ModelSerializer):
    signature = DocumentField(Signature, read_only=True)
    procedures = VisibleField(queryset=PUBLISHED, many=True, required=False)

    class Meta:
        model = Pin
        read_only_fields = ["site", "kind"]
        fields = ["id", *read_only_fields, "page", "signature", "text", "procedures", "created_at"]


class NewPinSerializer(serializers.Serializer):
    kind = serializers.ChoiceField(Pin.Kind.choices)
    url = TextField(max_length=limits.URL_CHARS, help_text="The address of the page that it is pinned on.")
    everywhere = serializers.BooleanField(default=False, help_text="Show it on every page of the site.")
    signature = DocumentField(Signature)
    text = TextField(required=False, allow_blank=True)
    procedures = VisibleField(queryset=PUBLISHED, many=True, default=list)

    def validate_signature(self, data: object) -> Signature:
        return Signature.read(data)


class PinFilter(FilterSet):
    site = UUIDFilter()


class PinViewSet(TrashingViewSet):
    queryset = Pin.objects.all()
    serializer_class = PinSerializer
    filterset_class = PinFilter
    trash_services = pins

    @extend_schema(request=NewPinSerializer, responses={201: PinSerializer})
    def create(self, request: Request) -> Response:
        pin = pins.add_pin(self.member, **self.validated(NewPinSerializer))
        return Response(self.get_serializer(pin).data, status=201)

    def partial_update(self, request: Request, pk: UUID) -> Response:
        pins.edit_pin(self.member, self.get_object(), **self.validated(PinSerializer))
        return self.retrieve(request)


class RequestSerializer(ModelSerializer):
    user = serializers.EmailField(source="user.email", read_only=True)
    site = VisibleField(queryset=Site.objects.all(), required=False, allow_null=True)

    class Meta:
        model = ProcedureRequest
        read_only_fields = ["closed_at", "procedure"]
        fields = ["id", "question", "site", "user", "created_at", *read_only_fields]


class ClosingSerializer(serializers.Serializer):
    procedure = VisibleField(queryset=PUBLISHED, required=False, allow_null=True)


class RequestFilter(FilterSet):
    open = BooleanFilter("closed_at", lookup_expr="isnull")


class RequestViewSet(TeamViewSet):
    """Requests for procedures that do not exist yet."""

    queryset = ProcedureRequest.objects.select_related("user")
    serializer_class = RequestSerializer
    filterset_class = RequestFilter

    @extend_schema(responses={201: RequestSerializer})
    def create(self, request: Request) -> Response:
        made = requests.request_procedure(self.member, **self.validated(RequestSerializer))
        return Response(self.get_serializer(made).data, status=201)

    @extend_schema(request=ClosingSerializer)
    @action(detail=True, methods=["post"])
    def close(self, request: Request, pk: UUID) -> Response:
        requests.close(self.member, closed := self.get_object(), **self.validated(ClosingSerializer))
        return Response(self.get_serializer(closed).data)

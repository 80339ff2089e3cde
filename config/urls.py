from django.contrib import admin
from django.urls import include, path
from django.views.generic import TemplateView
from drf_spectacular.views import SpectacularJSONAPIView
from rest_framework.routers import SimpleRouter

from composer.api import TemplateViewSet
from core.api.resolving import Resolve
from core.portal import views as portal
from core.teams import api as teams
from guidance import api as guidance
from guidance import help_api, repair_api, webhook
from guidance.redaction_views import RedactView
from procedures.api import readers
from procedures.api.procedures import ProcedureViewSet
from recorder import api as recorder
from recorder import file_views, simple_api, workflow_api

router = SimpleRouter(use_regex_path=False)
router.register("sites", teams.SiteViewSet, "site")
router.register("recordings", recorder.RecordingViewSet, "recording")
router.register("imports", file_views.ImportViewSet, "import")
router.register("workflows", workflow_api.WorkflowViewSet, "workflow")
router.register("procedures", ProcedureViewSet, "procedure")
router.register("templates", TemplateViewSet, "template")
router.register("folders", readers.FolderViewSet, "folder")
router.register("comments", readers.CommentViewSet, "comment")
router.register("assignments", readers.AssignmentViewSet, "assignment")
router.register("links", readers.PublicLinkViewSet, "link")
router.register("members", teams.MemberViewSet, "member")
router.register("executions", guidance.ExecutionViewSet, "execution")
router.register("repairs", repair_api.RepairViewSet, "repair")
router.register("pins", help_api.PinViewSet, "pin")
router.register("requests", help_api.RequestViewSet, "request")

api = [
    path("schema/", SpectacularJSONAPIView.as_view(), name="schema"),
    path("screenshots/<uuid:pk>/redact/", RedactView.as_view(), name="redact"),
    path("resolve/", Resolve.as_view(), name="resolve"),
    path("repair-policy/", repair_api.PolicyView.as_view(), name="repair-policy"),
    path("help/", help_api.HelpView.as_view(), name="help"),
    path("inquiries/", help_api.Inquiries.as_view(), name="inquiries"),
    path("inquiries/<uuid:pk>/", help_api.InquiryDetail.as_view(), name="inquiry"),
    path("uploads/", webhook.Uploads.as_view(), name="uploads"),
    path("uploads/<uuid:pk>/", webhook.UploadDetail.as_view(), name="upload"),
    path("me/", teams.Me.as_view(), name="me"),
    *router.urls,
]

urlpatterns = [
    path("", include("procedures.urls")),
    path("", include("recorder.urls")),
    path("", include("composer.urls")),
    path("", include("guidance.urls")),
    path("", include("core.teams.urls")),
    path("", include("core.outbound.urls")),
    path("api/docs/", TemplateView.as_view(template_name="portal/api.html"), name="api-docs"),
    path("admin/", admin.site.urls),
    path("api/v1/", include((api, "api"))),
    path("ingest", simple_api.Ingest.as_view(), name="ingest"),
    path("finalize-session", simple_api.FinalizeSession.as_view(), name="finalize-session"),
    path("workflows", simple_api.Workflows.as_view(), name="simple-workflows"),
    path("webhook/screenshot-event", webhook.ScreenshotEvent.as_view(), name="screenshot-event"),
    path("healthz", portal.health, name="health"),
]

handler403 = "core.portal.errors.forbidden"
handler404 = "core.portal.errors.not_found"

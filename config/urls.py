from django.contrib import admin
from django.urls import include, path
from django.views.generic import TemplateView
from drf_spectacular.views import SpectacularJSONAPIView
from rest_framework.routers import SimpleRouter

from composer.api import TemplateViewSet
from core.api.resolving import Resolve
from core.teams import api as teams
from guidance.agent import api as agent
from guidance.api import automation, batches, checks, help, redaction, repairs, runs, uploads
from procedures.api import readers
from procedures.api.procedures import ProcedureViewSet
from recorder.api import imports, recordings, simple, workflows

router = SimpleRouter(use_regex_path=False)
router.register("sites", teams.SiteViewSet, "site")
router.register("recordings", recordings.RecordingViewSet, "recording")
router.register("imports", imports.ImportViewSet, "import")
router.register("workflows", workflows.WorkflowViewSet, "workflow")
router.register("procedures", ProcedureViewSet, "procedure")
router.register("templates", TemplateViewSet, "template")
router.register("folders", readers.FolderViewSet, "folder")
router.register("comments", readers.CommentViewSet, "comment")
router.register("assignments", readers.AssignmentViewSet, "assignment")
router.register("links", readers.PublicLinkViewSet, "link")
router.register("members", teams.MemberViewSet, "member")
router.register("executions", runs.ExecutionViewSet, "execution")
router.register("tasks", agent.TaskViewSet, "task")
router.register("schedules", checks.ScheduleViewSet, "schedule")
router.register("checks", checks.CheckViewSet, "check")
router.register("batches", batches.BatchViewSet, "batch")
router.register("repairs", repairs.RepairViewSet, "repair")
router.register("pins", help.PinViewSet, "pin")
router.register("requests", help.RequestViewSet, "request")

api = [
    path("schema/", SpectacularJSONAPIView.as_view(), name="schema"),
    path("screenshots/<uuid:pk>/redact/", redaction.RedactView.as_view(), name="redact"),
    path("recordings/<uuid:pk>/blurs/", redaction.BlurView.as_view(), name="recording-blurs"),
    path("resolve/", Resolve.as_view(), name="resolve"),
    path("repair-policy/", repairs.PolicyView.as_view(), name="repair-policy"),
    path("automation/", automation.SwitchView.as_view(), name="automation"),
    path("automation/budget/", agent.BudgetView.as_view(), name="budget"),
    path("sites/<uuid:pk>/automation/", automation.AllowancesView.as_view(), name="site-automation"),
    path("help/", help.HelpView.as_view(), name="help"),
    path("inquiries/", help.Inquiries.as_view(), name="inquiries"),
    path("inquiries/<uuid:pk>/", help.InquiryDetail.as_view(), name="inquiry"),
    path("uploads/", uploads.Uploads.as_view(), name="uploads"),
    path("uploads/<uuid:pk>/", uploads.UploadDetail.as_view(), name="upload"),
    path("me/", teams.Me.as_view(), name="me"),
    *router.urls,
]

urlpatterns = [
    path("", include("procedures.urls")),
    path("", include("recorder.urls")),
    path("", include("composer.urls")),
    path("", include("guidance.urls")),
    path("", include("guidance.agent.urls")),
    path("", include("core.teams.urls")),
    path("", include("core.outbound.urls")),
    path("api/docs/", TemplateView.as_view(template_name="portal/api.html"), name="api-docs"),
    path("admin/", admin.site.urls),
    path("api/v1/", include((api, "api"))),
    path("ingest", simple.Ingest.as_view(), name="ingest"),
    path("finalize-session", simple.FinalizeSession.as_view(), name="finalize-session"),
    path("workflows", simple.Workflows.as_view(), name="simple-workflows"),
    path("webhook/screenshot-event", uploads.ScreenshotEvent.as_view(), name="screenshot-event"),
]

handler403 = "core.portal.errors.forbidden"
handler404 = "core.portal.errors.not_found"

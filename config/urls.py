from django.contrib import admin
from django.urls import include, path
from django.views.decorators.cache import cache_control
from django.views.decorators.http import conditional_page
from django.views.i18n import JavaScriptCatalog
from drf_spectacular.views import SpectacularJSONAPIView
from rest_framework.routers import SimpleRouter

from automation import api as automation
from automation.agent import api as agent
from automation.batches import api as batches
from automation.calls import api as calls
from automation.checks import api as checks
from automation.schedules import api as schedules
from composer.api import TemplateViewSet
from guidance.assist.api import help, uploads
from guidance.repairs import api as repairs
from operations import api as operations
from portal.api.procedures import ProcedureViewSet
from portal.api.resolve import Resolve
from procedures.api import collections, readers, translations
from recorder.api import imports, recordings, simple, workflows
from teams.api import activity, groups, members

router = SimpleRouter(use_regex_path=False)
router.register("sites", members.SiteViewSet, "site")
router.register("recordings", recordings.RecordingViewSet, "recording")
router.register("imports", imports.ImportViewSet, "import")
router.register("corrections", workflows.CorrectionViewSet, "correction")
router.register("workflows", workflows.WorkflowViewSet, "workflow")
router.register("procedures", ProcedureViewSet, "procedure")
router.register("templates", TemplateViewSet, "template")
router.register("folders", readers.FolderViewSet, "folder")
router.register("collections", collections.CollectionViewSet, "collection")
router.register("enrolments", collections.EnrolmentViewSet, "enrolment")
router.register("comments", readers.CommentViewSet, "comment")
router.register("assignments", readers.AssignmentViewSet, "assignment")
router.register("group-assignments", readers.GroupAssignmentViewSet, "group-assignment")
router.register("links", readers.PublicLinkViewSet, "link")
router.register("members", members.MemberViewSet, "member")
router.register("groups", groups.GroupViewSet, "group")
router.register("activity", activity.ActivityViewSet, "activity")
router.register("executions", calls.ExecutionViewSet, "execution")
router.register("run-schedules", calls.RunScheduleViewSet, "run-schedule")
router.register("tasks", agent.TaskViewSet, "task")
router.register("schedules", schedules.ScheduleViewSet, "schedule")
router.register("checks", checks.CheckViewSet, "check")
router.register("batches", batches.BatchViewSet, "batch")
router.register("repairs", repairs.RepairViewSet, "repair")
router.register("pins", help.PinViewSet, "pin")
router.register("requests", help.RequestViewSet, "request")

api = [
    path("schema/", SpectacularJSONAPIView.as_view(), name="schema"),
    path("screenshots/<uuid:pk>/redact/", operations.RedactView.as_view(), name="redact"),
    path("recordings/<uuid:pk>/blurs/", operations.BlurView.as_view(), name="recording-blurs"),
    path("resolve/", Resolve.as_view(), name="resolve"),
    path("repair-policy/", repairs.PolicyView.as_view(), name="repair-policy"),
    path("automation/", automation.SwitchView.as_view(), name="automation"),
    path("automation/budget/", agent.BudgetView.as_view(), name="budget"),
    path("sites/<uuid:pk>/automation/", automation.PermissionsView.as_view(), name="site-automation"),
    path(
        "procedures/<uuid:pk>/translations/<slug:language>/",
        translations.TranslationView.as_view(),
        name="procedure-translation",
    ),
    path(
        "procedures/<uuid:pk>/translations/<slug:language>/xliff/",
        translations.XliffView.as_view(),
        name="procedure-xliff",
    ),
    path("procedures/<uuid:pk>/tool/", calls.ToolView.as_view(), name="procedure-tool"),
    path("help/", help.HelpView.as_view(), name="help"),
    path("inquiries/", help.Inquiries.as_view(), name="inquiries"),
    path("inquiries/<uuid:pk>/", help.InquiryDetail.as_view(), name="inquiry"),
    path("uploads/", uploads.Uploads.as_view(), name="uploads"),
    path("uploads/<uuid:pk>/", uploads.UploadDetail.as_view(), name="upload"),
    path("me/", members.Me.as_view(), name="me"),
    *router.urls,
]

# Pages add the reader's language to its address, so that a browser keeps one copy for each.
script_catalog = cache_control(private=True, max_age=3600, stale_while_revalidate=7 * 24 * 3600)(
    conditional_page(JavaScriptCatalog.as_view(packages=["portal"]))
)

admin.autodiscover()
urlpatterns = [
    path("", include("portal.urls")),
    path("", include("operations.urls")),
    path("", include("automation.urls")),
    path("", include("automation.agent.urls")),
    path("", include("automation.batches.urls")),
    path("", include("automation.calls.urls")),
    path("", include("automation.checks.urls")),
    path("", include("automation.schedules.urls")),
    path("", include("guidance.assist.urls")),
    path("", include("guidance.repairs.urls")),
    path("", include("guidance.runs.urls")),
    path("", include("procedures.urls")),
    path("", include("recorder.urls")),
    path("", include("teams.urls")),
    path("", include("teams.notifications.urls")),
    path("", include("teams.scim.urls")),
    path("catalog.js", script_catalog, name="script-catalog"),
    path("admin/", admin.site.urls),
    path("api/v1/", include((api, "api"))),
    path("ingest", simple.Ingest.as_view(), name="ingest"),
    path("finalize-session", simple.FinalizeSession.as_view(), name="finalize-session"),
    path("workflows", simple.Workflows.as_view(), name="simple-workflows"),
    path("webhook/screenshot-event", uploads.ScreenshotEvent.as_view(), name="screenshot-event"),
]

handler403 = "portal.views.errors.forbidden"
handler404 = "portal.views.errors.not_found"

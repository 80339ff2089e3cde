from django.urls import path

from guidance.repairs import views

app_name = "repairs"
urlpatterns = [
    path("repairs/", views.repair_list, name="repairs"),
    path("repairs/dismissed/", views.dismissed_list, name="repairs-dismissed"),
    path("repairs/policy/", views.policy_save, name="repair-policy"),
    path("repairs/<uuid:pk>/", views.repair_detail, name="repair"),
    path("repairs/<uuid:pk>/accept/", views.repair_accept, name="repair-accept"),
    path("repairs/<uuid:pk>/dismiss/", views.repair_dismiss, name="repair-dismiss"),
    path("repairs/<uuid:pk>/reopen/", views.repair_reopen, name="repair-reopen"),
    path("procedures/<uuid:pk>/accept-repairs/", views.repairs_accept, name="repairs-accept"),
]

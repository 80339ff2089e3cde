from django.urls import path

from operations.views import data, redaction

app_name = "operations"
urlpatterns = [
    path("settings/data/", data.data_settings, name="data"),
    path("settings/data/text/", data.text_search, name="data-text"),
    path("settings/data/person/export/", data.person_export, name="data-person-export"),
    path("settings/data/person/delete/", data.person_delete, name="data-person-delete"),
    path("erasures/<uuid:pk>/", data.erasure_detail, name="erasure"),
    path("settings/data/export/", data.team_export, name="data-export"),
    path("settings/data/delete/", data.team_delete, name="data-delete"),
    path("screenshots/<uuid:pk>/redact/", redaction.redact_page, name="redact"),
    path("screenshots/<uuid:pk>/words/", redaction.words_in_region, name="redact-words"),
]

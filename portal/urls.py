from django.urls import include, path
from django.views.generic import TemplateView

from portal.views import brand, home, library, step_texts, templates, trash

composer = [
    path("templates/", templates.template_list, name="templates"),
    path("templates/new/", templates.template_edit, name="template-new"),
    path("templates/preview/", templates.preview, name="preview"),
    path("templates/<uuid:pk>/", templates.template_edit, name="template"),
    path("templates/<uuid:pk>/delete/", templates.template_delete, name="template-delete"),
]
urlpatterns = [
    path("", home.home, name="home"),
    path("settings/brand/", brand.brand_settings, name="brand"),
    path("trash/", trash.trash_list, name="trash"),
    *(
        path(f"trash/{kind}/<uuid:pk>/{view.__name__}/", view, {"kind": kind}, f"trash-{view.__name__}")
        for kind in trash.TRASHED
        for view in (trash.restore, trash.purge)
    ),
    path("procedures/", library.procedure_list, name="library"),
    path("procedures/<uuid:pk>/steps/<uuid:key>/texts/", step_texts.texts, name="step-texts"),
    path("api/docs/", TemplateView.as_view(template_name="portal/api.html"), name="api-docs"),
    path("", include((composer, "composer"))),
]

from django.urls import path

from composer import views

app_name = "composer"
urlpatterns = [
    path("templates/", views.template_list, name="templates"),
    path("templates/new/", views.template_edit, name="template-new"),
    path("templates/preview/", views.preview, name="preview"),
    path("templates/<uuid:pk>/", views.template_edit, name="template"),
    path("templates/<uuid:pk>/delete/", views.template_delete, name="template-delete"),
]

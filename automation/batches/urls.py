from django.urls import path

from automation.batches import views

app_name = "batches"
urlpatterns = [
    path("batches/", views.batch_list, name="batches"),
    path("batches/<uuid:pk>/", views.batch_detail, name="batch"),
    path("batches/<uuid:pk>/results/", views.batch_download, name="batch-results"),
    path("batches/<uuid:pk>/stop/", views.batch_stop, name="batch-stop"),
    path("batches/<uuid:pk>/delete/", views.batch_delete, name="batch-delete"),
    path("batches/<uuid:pk>/rows/<int:number>/", views.row_settle, name="batch-row"),
]

from allauth.account.views import LogoutView
from django.urls import include, path

from core.teams import extension, views

teams = [
    path("welcome/<str:secret>/", views.welcome, name="welcome"),
    path("teams/<uuid:pk>/switch/", views.switch_team, name="switch"),
    path("people/", views.member_list, name="people"),
    path("people/<uuid:pk>/role/", views.member_role, name="member-role"),
    path("people/<uuid:pk>/remove/", views.member_remove, name="member-remove"),
    path("tokens/", views.token_list, name="tokens"),
    path("tokens/<uuid:pk>/revoke/", views.token_revoke, name="token-revoke"),
    path("sites/", views.site_list, name="sites"),
    path("sites/new/", views.site_edit, name="site-new"),
    path("sites/<uuid:pk>/", views.site_edit, name="site-edit"),
    path("sites/<uuid:pk>/privacy/", views.site_privacy, name="site-privacy"),
    path("sites/<uuid:pk>/delete/", views.site_delete, name="site-delete"),
    path("extension/", extension.page, name="extension"),
    path("extension/stepmark-extension.zip", extension.download, name="extension-download"),
    path("extension/connect/", extension.connect, name="extension-connect"),
]

urlpatterns = [
    # django-allauth looks these two up by name.
    path("sign-in/", views.SignIn.as_view(), name="account_login"),
    path("sign-out/", LogoutView.as_view(), name="account_logout"),
    path("", include((teams, "teams"))),
]

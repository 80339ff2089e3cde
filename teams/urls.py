from allauth.account.views import LogoutView, ReauthenticateView
from allauth.mfa.base import views as second_factor
from allauth.mfa.recovery_codes import views as codes
from allauth.mfa.totp import views as totp
from allauth.socialaccount.providers.openid_connect import views as oidc
from django.urls import include, path
from django.views.generic import RedirectView

from teams.views import account, desktop, extension, groups, invitations, people, settings, sites

PROVIDER = {"provider_id": "sso"}

teams = [
    path("welcome/<str:secret>/", account.welcome, name="welcome"),
    path("logins/<int:pk>/end/", account.login_end, name="login-end"),
    path("settings/", settings.general_settings, name="settings"),
    path("settings/activity/", settings.activity_log, name="settings-activity"),
    path("settings/groups/", settings.group_role_add, name="group-role-add"),
    path("settings/groups/<uuid:pk>/remove/", settings.group_role_remove, name="group-role-remove"),
    path("settings/model/test/", settings.model_test, name="settings-model-test"),
    path("teams/new/", settings.team_start, name="new"),
    path("teams/<uuid:pk>/switch/", people.switch_team, name="switch"),
    path("people/", people.member_list, name="people"),
    path("people/<uuid:pk>/role/", people.member_role, name="member-role"),
    path("people/<uuid:pk>/tokens/", people.member_tokens, name="people-tokens"),
    path("people/<uuid:pk>/remove/", people.member_remove, name="member-remove"),
    path("people/<uuid:pk>/reset/", people.member_reset_link, name="member-reset"),
    path("people/<uuid:pk>/reactivate/", people.member_reactivate, name="member-reactivate"),
    path("people/invite/", invitations.invite_list, name="people-invite"),
    path("groups/", groups.group_list, name="groups"),
    path("groups/<uuid:pk>/", groups.group_detail, name="group"),
    path("groups/<uuid:pk>/rename/", groups.group_rename, name="group-rename"),
    path("groups/<uuid:pk>/members/<uuid:member>/remove/", groups.member_remove, name="group-member-remove"),
    path("groups/<uuid:pk>/delete/", groups.group_delete, name="group-delete"),
    path("tokens/", people.token_list, name="tokens"),
    path("tokens/<uuid:pk>/revoke/", people.token_revoke, name="token-revoke"),
    path("sites/", sites.site_list, name="sites"),
    path("sites/new/", sites.site_edit, name="site-new"),
    path("sites/<uuid:pk>/", sites.site_edit, name="site-edit"),
    path("sites/<uuid:pk>/privacy/", sites.site_privacy, name="site-privacy"),
    path("sites/<uuid:pk>/delete/", sites.site_delete, name="site-delete"),
    path("desktop/", desktop.page, name="desktop"),
    path("extension/", extension.page, name="extension"),
    path("extension/stepmark-extension.zip", extension.download, name="extension-download"),
    path("extension/updates.xml", extension.updates, name="extension-updates"),
    path("extension/stepmark.crx", extension.package, name="extension-package"),
    path("extension/policies/<str:name>", extension.policy, name="extension-policy"),
    path("extension/connect/", extension.connect, name="extension-connect"),
]

# django-allauth looks these up by name.
urlpatterns = [
    path("sign-in/", account.SignIn.as_view(), name="account_login"),
    path("sign-in/code/", second_factor.authenticate, name="mfa_authenticate"),
    path("sign-in/reset/", account.reset_password, name="account_reset_password"),
    path("sign-in/sso/", oidc.login, PROVIDER, name="openid_connect_login"),
    path("sign-in/sso/callback/", oidc.callback, PROVIDER, name="openid_connect_callback"),
    path("sign-out/", LogoutView.as_view(), name="account_logout"),
    path("account/", account.account, name="mfa_index"),
    path("account/confirm/", ReauthenticateView.as_view(), name="account_reauthenticate"),
    path("account/confirm/code/", second_factor.reauthenticate, name="mfa_reauthenticate"),
    path("account/password/", account.ChangePassword.as_view(), name="account_change_password"),
    path("account/password/new/", RedirectView.as_view(url="/sign-in/reset/"), name="account_set_password"),
    path("account/two-factor/", totp.activate_totp, name="mfa_activate_totp"),
    path("account/two-factor/off/", totp.deactivate_totp, name="mfa_deactivate_totp"),
    path("account/recovery-codes/", codes.view_recovery_codes, name="mfa_view_recovery_codes"),
    path("account/recovery-codes/new/", codes.generate_recovery_codes, name="mfa_generate_recovery_codes"),
    path("", include((teams, "teams"))),
]

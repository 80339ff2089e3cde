from typing import Any, cast

from allauth.account import views as allauth
from allauth.account.utils import perform_login
from allauth.core.ratelimit import consume_or_429
from allauth.mfa.utils import is_mfa_enabled
from allauth.usersessions.models import UserSession
from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse_lazy
from django.utils import translation
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from infra.web.forms import refusals_shown_in
from infra.web.views import form_view, next_url
from teams.access import MemberRequest, member_required
from teams.forms import EmailForm, LanguageForm, NameForm, PasswordForm, SetupForm
from teams.languages import language_for
from teams.services import logins, one_time_links, people


class SignIn(allauth.LoginView):
    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        form = kwargs.get("form") or self.get_form()
        form.fields["login"].label, form.fields["password"].help_text = _("E-mail address"), ""
        return {
            "form": form,
            "needs_setup": one_time_links.needs_setup(),
            "provider": settings.OIDC_URL and settings.OIDC_NAME,
            "next": next_url(self.request, settings.LOGIN_REDIRECT_URL),
        }


class ChangePassword(allauth.PasswordChangeView):
    success_url = reverse_lazy("mfa_index")

    def get_form(self, form_class: Any = None) -> Any:
        form = super().get_form(form_class)
        form.fields["oldpassword"].help_text = ""
        form.fields["password1"].help_text = PasswordForm.base_fields["password"].help_text
        return form

    def form_valid(self, form: Any) -> Any:
        others = logins.active_logins(form.user).exclude(session_key=self.request.session.session_key)
        logins.end_logins(form.user, only=others)
        return super().form_valid(form)


@form_view
def welcome(request: HttpRequest, secret: str) -> HttpResponseBase:
    link = one_time_links.find_link(secret)
    if link.user and link.purpose == one_time_links.Purpose.SIGN_IN:
        one_time_links.consume(link)
        return cast(HttpResponse, perform_login(request, link.user))  # It asks for any second factor.
    initial = {"name": link.user.name} if link.user else {}
    form = (PasswordForm if link.user else SetupForm)(request.POST or None, initial=initial)
    if form.is_valid():
        with refusals_shown_in(form):
            return cast(HttpResponse, perform_login(request, people.accept_link(link, **form.cleaned_data)))
    return render(request, "teams/welcome.html", {"form": form, "invited": link.user})


@form_view
def reset_password(request: HttpRequest) -> HttpResponse:
    form = EmailForm(request.POST or None)
    if is_sent := settings.SENDS_MAIL and form.is_valid():
        email = form.cleaned_data["email"].lower()
        if refusal := consume_or_429(request, action="reset_password", key=email):
            return refusal
        people.send_reset_link(email)
    context = {"form": form, "sends_mail": settings.SENDS_MAIL, "is_sent": is_sent}
    return render(request, "account/reset.html", context)


@form_view
@member_required
def account(request: MemberRequest) -> HttpResponse:
    user = request.member.user
    sets_language = "language" in request.POST
    form = NameForm(None if sets_language else request.POST or None, instance=user)
    language_form = LanguageForm(request.POST if sets_language else None, instance=user)
    if language_form.is_valid():
        language_form.save()
        with translation.override(language_for(user, request.headers.get("Accept-Language", ""))):
            messages.success(request, _("Saved your language and time zone."))
        return redirect("mfa_index")
    if form.is_valid():
        form.save()
        messages.success(request, _("Saved your name."))
        return redirect("mfa_index")
    devices = [(each, logins.describe_browser(each.user_agent)) for each in logins.active_logins(user)]
    context = {
        "form": form,
        "language_form": language_form,
        "logins": devices,
        "has_second_factor": is_mfa_enabled(user),
    }
    return render(request, "account/account.html", context)


@require_POST
@member_required
def login_end(request: MemberRequest, pk: int) -> HttpResponse:
    user = request.member.user
    logins.end_logins(user, only=[get_object_or_404(UserSession, pk=pk, user=user)])
    messages.success(request, _("Signed out there."))
    return redirect("mfa_index")

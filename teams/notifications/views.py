import json
from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from infra.web.forms import refusals_shown_in
from infra.web.views import form_view, paginate
from teams.access import MemberRequest, get_visible, member_required
from teams.notifications.models import Delivery, Event, Webhook
from teams.notifications.services import webhooks


class WebhookForm(forms.Form):
    url = forms.CharField(label=_("Address"), max_length=2000, widget=forms.URLInput)
    events = forms.MultipleChoiceField(
        label=_("Tell it when"),
        choices=Event.choices,
        initial=Event.values,
        widget=forms.CheckboxSelectMultiple,
    )


@form_view
@member_required
def webhook_list(request: MemberRequest) -> HttpResponse:
    request.member.require_owner()
    form = WebhookForm(request.POST or None)
    if form.is_valid():
        with refusals_shown_in(form):
            webhook = webhooks.add_webhook(request.member, **form.cleaned_data)
            return redirect("notifications:webhook", webhook.pk)
    context = {"webhooks": Webhook.objects.visible_to(request.member), "form": form}
    return render(request, "notifications/webhooks.html", context)


@member_required
def webhook_detail(request: MemberRequest, pk: UUID) -> HttpResponse:
    webhook = get_visible(Webhook, request.member, pk=pk)
    context = {"webhook": webhook, "page": paginate(request, webhook.deliveries.all())}
    return render(request, "notifications/webhook.html", context)


@require_POST
@member_required
def webhook_test(request: MemberRequest, pk: UUID) -> HttpResponse:
    webhooks.send_test(request.member, get_visible(Webhook, request.member, pk=pk))
    return redirect("notifications:webhook", pk)


@require_POST
@member_required
def webhook_remove(request: MemberRequest, pk: UUID) -> HttpResponse:
    webhooks.remove_webhook(request.member, get_visible(Webhook, request.member, pk=pk))
    messages.success(request, _("Removed the webhook."))
    return redirect("notifications:webhooks")


@member_required
def delivery_detail(request: MemberRequest, pk: UUID) -> HttpResponse:
    delivery = get_visible(Delivery, request.member, pk=pk)
    context = {"delivery": delivery, "payload": json.dumps(delivery.payload, indent=2, ensure_ascii=False)}
    return render(request, "notifications/delivery.html", context)


@require_POST
@member_required
def delivery_repeat(request: MemberRequest, pk: UUID) -> HttpResponse:
    delivery = get_visible(Delivery, request.member, pk=pk)
    webhooks.send_again(request.member, delivery)
    return redirect("notifications:webhook", delivery.webhook_id)

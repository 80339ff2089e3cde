from teams.notifications.services import mail, webhooks

mail.SEND.done_by(mail.deliver)
webhooks.DELIVER.done_by(webhooks.deliver)

from teams.notifications.services import mail, webhooks

mail.SEND.register(mail.deliver)
webhooks.DELIVER.register(webhooks.deliver)

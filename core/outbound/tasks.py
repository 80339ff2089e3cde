from core.jobs.services import job
from core.outbound import mail, webhooks

job(mail.SEND.name)(mail.deliver)
job(webhooks.DELIVER.name)(webhooks.deliver)

from operations.services import retention
from operations.services.erasure import blurring, people, redaction, team_deletion, texts

retention.EXPIRE.done_hourly_by(retention.expire)
team_deletion.DELETE_TEAM.done_by(team_deletion.delete_team)
people.DELETE_PERSON.done_by(people.delete_person)
texts.ERASE.done_by(texts.erase)
redaction.REDACT.done_by(redaction.redact)
blurring.BLUR.done_by(blurring.run_blur)

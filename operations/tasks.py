from operations.services import retention
from operations.services.erasure import blurring, people, redaction, team_deletion, texts

retention.EXPIRE.register_hourly(retention.expire)
team_deletion.DELETE_TEAM.register(team_deletion.delete_team)
people.DELETE_PERSON.register(people.delete_person)
texts.ERASE.register(texts.erase)
redaction.REDACT.register(redaction.redact)
blurring.BLUR.register(blurring.run_blur)

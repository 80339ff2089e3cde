from operations.services import retention
from operations.services.erasure import blurring, people, redaction, texts

retention.EXPIRE.done_hourly_by(retention.expire)
people.DISSOLVE.done_by(people.dissolve)
people.DELETE_PERSON.done_by(people.delete_person)
texts.ERASE.done_by(texts.erase)
redaction.REDACT.done_by(redaction.redact)
blurring.BLUR.done_by(blurring.erase_earlier)

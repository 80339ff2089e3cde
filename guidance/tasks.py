from guidance.checking import launching, schedules
from guidance.custody import people, retention, texts
from guidance.services import (
    advising,
    asking,
    blurring,
    composing,
    executions,
    inquiries,
    proposals,
    ranking,
    redaction,
    repairs,
)

executions.RANK.done_by(ranking.rank)
proposals.APPLY_IF_AGREED.done_by(repairs.apply_if_agreed)
executions.CONSULT.done_by(advising.advise_recovery)
executions.BRIEF.done_by(advising.brief)
inquiries.ANSWER.done_by(inquiries.answer)
composing.ASK.done_by(asking.ask)
schedules.DUE.done_by(schedules.check_if_due)
schedules.LAUNCH.done_by(launching.launch)
retention.EXPIRE.done_hourly_by(retention.expire)
people.DISSOLVE.done_by(people.dissolve)
people.DELETE_PERSON.done_by(people.delete_person)
texts.ERASE.done_by(texts.erase)
redaction.REDACT.done_by(redaction.redact)
blurring.BLUR.done_by(blurring.erase_earlier)

from core.jobs.services import job
from guidance.services import advising, asking, composing, executions, inquiries, proposals, ranking, repairs

job(executions.RANK.name)(ranking.rank)
job(proposals.APPLY_IF_AGREED.name)(repairs.apply_if_agreed)
job(executions.CONSULT.name)(advising.advise_recovery)
job(executions.BRIEF.name)(advising.brief)
job(inquiries.ANSWER.name)(inquiries.answer)
job(composing.ASK.name)(asking.ask)

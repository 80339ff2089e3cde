from guidance.assist.services import inquiries

inquiries.ANSWER.done_by(inquiries.answer)

from guidance.assist.services import inquiries

inquiries.ANSWER.register(inquiries.answer)

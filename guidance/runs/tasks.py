from guidance.runs.services import compose_steps, prompt_steps, waiting

compose_steps.ASK.register(prompt_steps.ask)
waiting.EXPIRE.register(waiting.expire)

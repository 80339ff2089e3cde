from guidance.runs.services import compose_steps, prompt_steps

compose_steps.ASK.register(prompt_steps.ask)

from guidance.runs.services import compose_steps, prompt_steps

compose_steps.ASK.done_by(prompt_steps.ask)

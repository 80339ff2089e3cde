from automation.agent.services import model_calls, tasks

tasks.THINK.done_by(model_calls.think)

from automation.agent.services import model_calls, tasks

tasks.THINK.register(model_calls.think)

from guidance.agent.services import thinking, working

working.THINK.done_by(thinking.think)

from automation.calls.services import launcher, run_schedules, server_runs

run_schedules.DUE.register(run_schedules.run_if_due)
server_runs.LAUNCH.register(launcher.launch)

from automation.schedules.services import launcher, schedules

schedules.DUE.register(schedules.check_if_due)
schedules.LAUNCH.register(launcher.launch)

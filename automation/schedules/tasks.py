from automation.schedules.services import launcher, schedules

schedules.DUE.done_by(schedules.check_if_due)
schedules.LAUNCH.done_by(launcher.launch)

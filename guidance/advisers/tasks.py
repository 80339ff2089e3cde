from guidance.advisers import ranking, services

services.RANK.done_by(ranking.rank)
services.CONSULT.done_by(services.advise_recovery)
services.BRIEF.done_by(services.brief)

from guidance.advisers import ranking, services

services.RANK.register(ranking.rank)
services.CONSULT.register(services.advise_recovery)
services.BRIEF.register(services.brief)

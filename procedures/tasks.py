from procedures.services import group_assignments, importing, match_index, translating, videos
from teams.services import people

match_index.REINDEX_ALL.register(match_index.reindex_all)
importing.IMPORT.register(importing.run_import)
translating.DRAFT.register(translating.draft_with_model)
videos.MAKE.register(videos.make)
# Hourly too, for a guide that has come back into use or has been added to a collection.
people.GROUPS_CHANGED.register_hourly(group_assignments.sync)

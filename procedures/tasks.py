from procedures.services import group_assignments, importing, match_index, translating, videos
from teams.services import people

match_index.REINDEX_ALL.register(match_index.reindex_all)
importing.IMPORT.register(importing.run_import)
translating.DRAFT.register(translating.draft_with_model)
videos.MAKE.register(videos.make)
people.GROUPS_CHANGED.register(group_assignments.sync)

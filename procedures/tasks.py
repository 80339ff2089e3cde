from procedures.services import importing, match_index, translating, videos

match_index.REINDEX_ALL.register(match_index.reindex_all)
importing.IMPORT.register(importing.run_import)
translating.DRAFT.register(translating.draft_with_model)
videos.MAKE.register(videos.make)

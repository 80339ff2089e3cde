from procedures.services import importing, match_index, videos

match_index.REINDEX_ALL.register(match_index.reindex_all)
importing.IMPORT.register(importing.run_import)
videos.MAKE.register(videos.make)

from procedures.services import importing, match_index

match_index.REINDEX_ALL.done_by(match_index.reindex_all)
importing.IMPORT.done_by(importing.run_import)

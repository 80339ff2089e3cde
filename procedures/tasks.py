from procedures.services import importing, match_index

match_index.ENTER_ALL.done_by(match_index.enter_all)
importing.IMPORT.done_by(importing.run_import)

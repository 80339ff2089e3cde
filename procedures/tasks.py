from procedures.services import catalogue, importing

catalogue.ENTER_ALL.done_by(catalogue.enter_all)
importing.IMPORT.done_by(importing.run_import)

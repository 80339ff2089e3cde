from guidance.repairs.services import proposals, repairs

proposals.APPLY_IF_AGREED.done_by(repairs.apply_if_agreed)

from guidance.repairs.services import proposals, repairs

proposals.APPLY_IF_AGREED.register(repairs.apply_if_agreed)

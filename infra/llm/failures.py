from infra.llm.models import ModelCall

Outcome = ModelCall.Outcome


class Failure(Exception):
    """An attempt that gave no usable answer. `final` says that another would not either."""

    def __init__(
        self, outcome: Outcome, detail: str, *, final: bool = False, wait: float | None = None
    ) -> None:
        self.outcome, self.detail, self.final, self.wait = outcome, detail, final, wait

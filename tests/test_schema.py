"""Schemathesis against a real server, with real ids so that it gets past the 404s."""

import os
import re
from collections import Counter
from contextlib import ExitStack

import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi import checks

from tests.support.server import deployed

CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
]
# For each operation. `make bench` soaks with more.
EXAMPLES = int(os.environ.get("EXAMPLES", 5))
ENDINGS = ("/archive/", "/discard/", "/purge/", "/separate/", "/merge/")


def place_of(operation):
    """What ends an object comes after what needs it."""
    method = operation.method.upper()
    return method != "GET", method == "DELETE", operation.path.endswith(ENDINGS), -len(operation.path)


def parameters_for(operation, addresses):
    pattern = re.sub(r"{(\w+)}", r"(?P<\1>[^/]+)", operation.path)
    matches = filter(None, (re.fullmatch(pattern, each) for each in addresses))
    return max(matches, key=lambda each: len(each[0])).groupdict()


def test_no_answer_is_a_500_or_departs_from_the_schema(tmp_path_factory):
    """Each request goes to both kinds of deployment, since making it up takes longer than answering it."""
    faults, statuses, servers = {}, Counter(), {}
    with ExitStack() as stack:
        for mode in ("embedded", "scaled"):
            folder = tmp_path_factory.mktemp(mode)
            server = stack.enter_context(deployed(folder, mode, STEPMARK_API_RATE="1000000"))
            servers[mode] = server.url, *server.seeded("api")
        schema = schemathesis.openapi.from_url(f"{server.url}/api/v1/schema/")

        def call(case):
            for mode, (url, token, addresses, ids) in servers.items():
                case.path_parameters = parameters_for(case.operation, addresses)
                if isinstance(case.body, dict):
                    case.body |= {name: each for name, each in ids.items() if name in case.body}
                response = case.call(base_url=url, headers={"Authorization": f"Bearer {token}"})
                statuses[mode, response.status_code // 100] += 1
                try:
                    case.validate_response(response, checks=CHECKS)
                except BaseExceptionGroup as failure:
                    faults[f"{mode} {case.operation.label}"] = [
                        str(each)[:600] for each in failure.exceptions
                    ]

        options = {"deadline": None, "database": None, "derandomize": True, "phases": [Phase.generate]}
        trying = settings(max_examples=EXAMPLES, suppress_health_check=list(HealthCheck), **options)
        for operation in sorted((each.ok() for each in schema.get_all_operations()), key=place_of):
            takes_input = operation.body or operation.query
            for kind in list(GenerationMode) if takes_input else [GenerationMode.POSITIVE]:
                trying(given(operation.as_strategy(kind))(call))()
        assert not faults, "\n\n".join(f"{label}: {found[0]}" for label, found in faults.items())
    print(dict(statuses))
    assert min(statuses[mode, 2] for mode in servers) > 4 * EXAMPLES

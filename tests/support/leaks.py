"""The privacy bugs of the independent engine, and what the twin games alone make of them."""

import json
import subprocess
from contextlib import suppress
from pathlib import Path
from random import Random

from poch_conformance.live.session import OutOfRequests, Session
from poch_conformance.privacy.findings import Privacy
from poch_conformance.privacy.views import ViewSearch
from poch_conformance.protocol.child import ChildLink
from poch_conformance.protocol.rulesets import rules_from_json

ADAPTER = ["node", str(Path(__file__).parents[1] / "independent" / "adapter.js")]
REQUESTS = 3500  # less than their share of a default check


def listed_leaks():
    return json.loads(subprocess.check_output([*ADAPTER, "--list-leaks"]))


def leaks_found(rules, flags, seed=1):
    found = Privacy()
    with ChildLink([*ADAPTER, *flags]) as link, suppress(OutOfRequests):
        session = Session(link, rules_from_json(rules), REQUESTS, Random(seed))
        for _ in ViewSearch(session, Random(seed), found).steps():
            if found.leaks:
                break
    return list(found.leaks)

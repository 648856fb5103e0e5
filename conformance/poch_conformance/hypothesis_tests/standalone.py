"""The same tests for a user's own pytest file, where a wrong reply fails and Hypothesis shrinks."""

import atexit
import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from random import Random
from unittest import SkipTest

from hypothesis import HealthCheck, assume, given, reject, settings
from hypothesis import strategies as st
from hypothesis.control import current_build_context

from poch_conformance.diagnosis.blame import blame
from poch_conformance.hypothesis_tests.hand_order import comparisons
from poch_conformance.hypothesis_tests.machine import CHOICES, GameMachine
from poch_conformance.live.driver import CheckDriver
from poch_conformance.live.session import Session, claimed_rules
from poch_conformance.properties.own_laws import OwnLaws
from poch_conformance.protocol.link import Connect, GameLost, Link
from poch_conformance.protocol.messages import Broken, Reply, Request, Unsupported
from poch_conformance.referee.evidence import Deviation, Evidence
from poch_conformance.report.terminal import failure_text
from poch_conformance.text import printable
from poch_ref import RuleSet


class _ExampleSession(Session):
    """An example whose game is lost with a connection neither passes nor fails."""

    def ask(self, request: Request) -> Reply:
        try:
            return super().ask(request)
        except GameLost:
            reject()


class EngineUnderTest:
    """One adapter serves all the examples of a test. It is started for the first."""

    def __init__(self, connect: Connect, rules: Sequence[RuleSet], laws: OwnLaws) -> None:
        self._connect, self._rules, self._laws = connect, rules, laws
        self._link: Link | None = None
        self._evidence = defaultdict[RuleSet, Evidence](Evidence)  # of all examples, for blame

    def state_machine(self) -> type[GameMachine]:
        engine = self

        class PochMachine(GameMachine):
            def driver_for(self, choice: int, seed: int) -> CheckDriver:
                return CheckDriver(engine._session(choice, seed))

            def fail(self, deviation: Deviation) -> None:
                engine._fail(self.driver.session, deviation)

            def teardown(self) -> None:
                if hasattr(self, "driver"):
                    self.driver.session.referee.finish()
                engine._end_example()

        return PochMachine

    def hand_order_test(self) -> Callable[[], None]:
        @settings(deadline=None, suppress_health_check=list(HealthCheck))
        @given(CHOICES, st.data())
        def test_hands_have_one_order(rule_set: int, data: st.DataObject) -> None:
            session = self._session(rule_set, 0)
            if "rank" not in session.can or not session.sizes:
                raise SkipTest("the adapter cannot `rank` the hands of any table")
            request = data.draw(comparisons(session))
            reply = session.ask(request) if request.pairs else None
            self._end_example()
            assume(reply is not None and not isinstance(reply, Unsupported))
            for deviation in session.referee.found:
                self._fail(session, deviation)

        return test_hands_have_one_order

    def _session(self, choice: int, seed: int) -> Session:
        if self._link is None:
            self._link = self._connect()
            atexit.register(self._link.close)
        rule_sets = self._rules or claimed_rules(self._link.hello)
        rules = rule_sets[(choice + seed) % len(rule_sets)]
        evidence = self._evidence[rules]
        return _ExampleSession(self._link, rules, math.inf, Random(seed), self._laws, evidence)

    def _end_example(self) -> None:
        """A server may take one connection at a time, and the next test needs it."""
        if self._link and not self._link.can_restart:
            self._link.restart()

    def _fail(self, session: Session, deviation: Deviation) -> None:
        if isinstance(deviation.game[-1].reply, Broken):  # a link bears only so many crashes
            session.link.close()
            self._link = None
        text = f"FAIL {deviation.suspects[0]}: {printable(deviation.message, 2000)}"
        if current_build_context().is_final:  # blame is too slow for every try at shrinking
            session.referee.finish()
            findings = blame(session.rules, self._evidence[session.rules])
            if shown := [each for each in findings if each.is_shown_by(deviation)]:
                text = failure_text(shown[0].failure(deviation))
        raise AssertionError(text)

"""The same tests for a user's own pytest file, where a wrong reply fails and Hypothesis shrinks."""

import atexit
import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from random import Random
from unittest import SkipTest

from hypothesis import HealthCheck, assume, given, note, reject, settings
from hypothesis import strategies as st
from hypothesis.stateful import initialize, invariant

from poch_conformance.diagnosis.blame import blame
from poch_conformance.diagnosis.naming import named
from poch_conformance.errors import InputError
from poch_conformance.hypothesis_tests.hand_order import comparisons
from poch_conformance.hypothesis_tests.machine import CHOICES, SET_UP, GameMachine
from poch_conformance.hypothesis_tests.steps import NoTable, Steps
from poch_conformance.live.driver import CheckDriver
from poch_conformance.live.session import Session, claimed_rules
from poch_conformance.properties.own_laws import OwnLaws
from poch_conformance.protocol.link import Connect, GameLost, Link
from poch_conformance.protocol.messages import Broken, Reply, Request, Unsupported
from poch_conformance.readings.loading import Readings, readings_in_use
from poch_conformance.referee.evidence import Deviation, Evidence
from poch_conformance.report.failures import failure_of
from poch_conformance.report.parting_words import words_of
from poch_conformance.report.terminal import failure_text
from poch_conformance.text import printable
from poch_ref import RuleSet

_NO_TABLE = "Nothing could be judged: the adapter sets up no table of this rule set."


class _Account:
    """A failure's text, as a note. Hypothesis shows a note only once it has shrunk the case.

    Finding the rule to blame is too slow for every try at shrinking, so it waits for that.
    """

    def __init__(self, brief: str, in_full: Callable[[], str | None]) -> None:
        self.text, self._in_full = brief, in_full

    def __repr__(self) -> str:
        self.text = self._in_full() or self.text
        return f"# {self.text.splitlines()[0]}"


class _ExampleSession(Session):
    """An example whose game is lost with a connection neither passes nor fails."""

    def ask(self, request: Request) -> Reply:
        try:
            return super().ask(request)
        except GameLost:
            reject()


class EngineUnderTest:
    """One adapter serves all the examples of a test. It is started for the first."""

    def __init__(
        self, connect: Connect, rules: Sequence[RuleSet], laws: OwnLaws, readings: Readings = ()
    ) -> None:
        self._connect, self._rules, self._laws, self._readings = connect, rules, laws, readings
        self._link: Link | None = None
        self._evidence = defaultdict[RuleSet, Evidence](Evidence)  # of all examples, for blame

    def state_machine(self) -> type[GameMachine]:
        engine = self

        class PochMachine(GameMachine):
            # Without `random_module`, an engine that shuffles with a global generator would deal
            # the same cards in every case.
            @initialize(**SET_UP, shuffles=st.random_module())  # type: ignore[call-overload, untyped-decorator]
            def new_game(
                self, table: int, dealer: int, stacks: str, pools: str, seed: int, shuffles: object
            ) -> None:
                session = engine._session(table, seed)
                self.steps = Steps(CheckDriver(session), partial(engine._fail, session))
                self.take(Steps.new_game, table, dealer, stacks, pools, seed)

            def take(self, step: Callable[..., None], *drawn: object) -> None:
                try:
                    step(self.steps, *drawn)
                except NoTable:
                    raise InputError(_NO_TABLE) from None

            @invariant()
            def the_reply_is_right(self) -> None:
                self.steps.the_reply_is_right()

            def teardown(self) -> None:
                if hasattr(self, "steps"):
                    self.steps.driver.session.referee.finish()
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
        with readings_in_use(self._readings):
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
        rule = deviation.at_work[0]
        brief = f"FAIL {rule}: {printable(words_of(deviation.parting, rule).message, 2000)}"
        account = _Account(brief, partial(self._blamed, session, deviation))
        note(account)
        raise AssertionError(account.text)

    def _blamed(self, session: Session, deviation: Deviation) -> str | None:
        session.referee.finish()
        evidence = self._evidence[session.rules]
        with readings_in_use(self._readings):
            findings = (named(each, evidence) for each in blame(session.rules, evidence))
            shown = next((each for each in findings if each.is_shown_by(deviation)), None)
            return failure_text(failure_of(shown, deviation)) if shown else None

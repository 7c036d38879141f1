"""The engine behind a `Router`: it checks a call, builds its flow and drives that to a decision.

The server, the command line and evaluation use it directly.
"""

from collections.abc import AsyncGenerator, AsyncIterable, Callable, Iterable, Mapping
from copy import copy
from dataclasses import dataclass, replace
from functools import partial
from operator import attrgetter
from time import perf_counter
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from router.arguments import check_arguments
from router.cascade.flow import Case, CaseOptions, D, Escalate, Flow, Policy, decide
from router.cascade.gate import Gate, at_least
from router.cascade.label_set import LabelSet, one_of
from router.cascade.proposal import Proposable, Proposal
from router.cascade.question import as_given
from router.cascade.rules import Cue, Rule, compile_rule
from router.classifier.encoder_tier import load_encoder
from router.classifier.storage import load_learned
from router.driver import Call
from router.errors import ConfigError, InputError
from router.llm.config import LLM, EveryCallLLM
from router.options import Options
from router.output.case import output_case
from router.output.catalog import CATALOG, Catalog
from router.output.decision import Output
from router.output.label_set import OUTPUT, label_set_for
from router.output.pins import PIN_ARGUMENTS, Pins, parse_pins
from router.output.revision import read_previous, summary
from router.route import Route
from router.taxonomy.decision import Choice
from router.text.allowance import UNLIMITED, Allowance, TooLarge
from router.text.clean import Message, clean
from router.text.history import Exchange, last_exchange, with_text
from router.threads import in_steps, in_thread, offload
from router.turn.decision import TURN, Turn
from router.turn.labels import STANCES, Kind, implied_kinds
from router.turn.predict import TurnCase
from router.watch.observers import Auditor, Callback, Observers
from router.watch.stats import Tally
from router.watch.traffic import TrafficLog

if TYPE_CHECKING:
    from router.llm.client import LLMClient
    from router.taxonomy.taxonomy import Taxonomy

LABEL_SETS = {label_set.name: label_set for label_set in (TURN, OUTPUT)}
"""The built-in label sets, by name."""

NamedCall = tuple[str, Mapping[str, Any]]
"""A call's name, and its arguments with "text" among them."""

# A batch holds this many rows for each LLM slot, since most rows need none.
_ROWS_A_SLOT = 16
_CHAT = [("user", "Why is it slow? I need a list"), ("assistant", "It is too long. Do you want me to make a new one?")]
# Patterns are compiled on first use. These meet the costly ones, which one call might otherwise meet together.
_WARM_UP = (
    ("Write a list", None),
    ("Can you give me ten ideas for the next 3 weeks, and add a price for each?", _CHAT),
    ("yes please, go ahead and do that, thanks", _CHAT),
    ("no, not now, make it shorter", _CHAT),
    ("Why is the list long?", [("user", "Why a short list?")]),
)
_warm: set[str] = set()


@dataclass(slots=True)
class _Request:
    """One call's checked input."""

    message: Message
    exchange: Exchange
    arguments: Mapping[str, Any]
    policy: Policy
    started: float
    observers: Observers | None
    put_off: list[Callable[[], None]] | None
    """The callbacks that a large call leaves for its caller's loop."""


class _Tiers(NamedTuple):
    """The options of a label set's local tiers, in the order that an unsure case meets them."""

    shipped: CaseOptions
    learned: CaseOptions | None
    encoded: CaseOptions | None


class Engine:
    """Runs the calls of one set of options. Any number of threads, loops and forked workers may share it."""

    def __init__(self, options: Options) -> None:
        given = CATALOG if options.catalog is None else options.catalog
        self.catalog = given if isinstance(given, Catalog) else Catalog(given)
        # A copy of the router gets the catalog as it was read, wherever its file is by then.
        self.options = options if options.catalog is None else replace(options, catalog=self.catalog)
        self.label_sets = label_sets_for(self.catalog)
        self._no_pins = Pins(catalog=self.catalog)
        self.llm = LLM(options.llm) if isinstance(options.llm, str) else options.llm
        self._has_fixtures = self.llm is not None and self.llm.fixtures is not None
        self.gate = options.gate or Gate()
        self._prefixes = [prefix.strip() for prefix in options.prefixes if prefix.strip()]
        self._given_options = {"prefixes": self._prefixes, "send_pasted": options.send_pasted}
        self._instructions = (options.instructions or "").strip()
        rules = [_compile(rule, self.catalog) for rule in options.rules]
        weights = {} if options.learned is None else load_learned(options.learned)
        encoder = load_encoder(None if options.encoder is True else options.encoder) if options.encoder else None
        self._tiers: dict[LabelSet, _Tiers] = {}
        for each in LABEL_SETS.values():
            shipped = CaseOptions(self.gate, _rules_for(each, rules), self._instructions, options.when_unsure)
            own_classes = self.catalog.own_classes if each is OUTPUT else {}
            learned = shipped.with_learned(each, weights[each.name], own_classes) if each.name in weights else None
            self._tiers[each] = _Tiers(shipped, learned, encoder and shipped.with_encoder(each, encoder))
        self.tally = Tally()
        traffic = None if options.traffic_log is None else TrafficLog(options.traffic_log, self._prefixes)
        self._client: LLMClient | None = None
        auditor = None
        if self.llm is not None:
            from router.llm import client

            self._client = client.LLMClient(self.llm, options.cache)
            if options.audit_rate:
                auditor = Auditor(options.audit_rate, self._client, self.llm, self.tally, traffic)
        self._observers = Observers(cast("Iterable[Callback]", options.on_decision or ()), self.tally, traffic, auditor)

    def local(self, **changes: Any) -> "Engine":
        """A copy with no LLM, which none of this engine's watchers sees, and with other options changed."""
        quiet: dict[str, Any] = {"llm": None, "on_decision": None, "audit_rate": 0, "traffic_log": None}
        return Engine(replace(self.options, **quiet | changes))

    def stricter(self, name: str, threshold: float) -> "Engine":
        """A copy in which no tier of this label set has a gate below `threshold`. It loads no weights again."""

        def raised(options: CaseOptions) -> CaseOptions:
            return replace(options, gate=at_least(options.gate, name, threshold))

        other, label_set = copy(self), LABEL_SETS[name]
        other._tiers = self._tiers | {label_set: _Tiers._make(each and raised(each) for each in self._tiers[label_set])}
        return other

    def last_gate(self, label_set: LabelSet) -> Gate:
        """The gate that an unsure decision has failed last. Learnt weights and the encoder have their own."""
        shipped, learned, encoded = self._tiers[label_set]
        return (encoded or learned or shipped).gate

    def prepare(
        self,
        name: str,
        text: object,
        arguments: Mapping[str, Any],
        *,
        watched: bool = True,
        allowance: Allowance = UNLIMITED,
        large: bool = False,
    ) -> Call[Any]:
        """Check a call and clean its text. No watcher runs until the call does, so any thread may do this.

        The arguments of "choose" hold its "taxonomy" too. `allowance` and `large` are for `prepare_async`.
        """
        started = perf_counter()
        taxonomy, arguments = _taxonomy_apart(arguments) if name == "choose" else (None, arguments)
        given = check_arguments(name, arguments, allowance) if arguments else arguments
        escalate: Escalate = given.get("escalate") or "auto"
        if escalate == "always" and self.llm is None:
            raise InputError('escalate="always" needs an LLM, and this router has none')
        message = clean(text, self._prefixes, allowance)
        exchange = last_exchange(given.get("history"), message.original, self._prefixes, allowance)
        policy = Policy(
            escalate,
            given.get("ask") or self.options.ask,
            given.get("tag"),
            self.llm is not None,
            {"history": as_given(given.get("history")), **self._given_options} if self._has_fixtures else {},
            watched and isinstance(self.llm, EveryCallLLM),
            self.options.send_pasted,
        )
        request = _Request(
            message, exchange, given, policy, started, self._observers if watched else None, [] if large else None
        )
        flow: Flow[Any]
        if taxonomy is not None:
            flow = self._choice(request, taxonomy)
        elif name == "triage":
            flow = self._turn(request)
        else:
            pins = self._no_pins if PIN_ARGUMENTS.isdisjoint(given) else parse_pins(given, self.catalog)
            previous = None if given.get("previous") is None else read_previous(given["previous"])
            if previous:
                self._check_labels("previous", previous)
            flow = (self._route if name == "route" else self._output)(request, pins, previous)
        if request.put_off is not None:
            flow = in_steps(flow, request.put_off)
        deadline = given.get("deadline") or (self.llm.deadline if self.llm else 0)
        return Call(name, flow, self._client, deadline, started, large)

    async def prepare_async(
        self, name: str, text: object, arguments: Mapping[str, Any], *, watched: bool = True
    ) -> Call[Any]:
        """`prepare`, for an event loop. A large call does its work in threads, and runs its callbacks on the loop."""
        if name not in _warm:
            await in_thread(self.warm_up, name, arguments.get("taxonomy"))
        try:
            return self.prepare(name, text, arguments, watched=watched, allowance=Allowance())
        except TooLarge:
            pass
        return await in_thread(partial(self.prepare, name, text, arguments, watched=watched, large=True))

    def warm_up(self, name: str, taxonomy: object = None) -> None:
        """Load the weights and build the validators that a call needs, once in a process."""
        given = {"escalate": "never"} | ({"taxonomy": taxonomy} if name == "choose" else {})
        for text, history in () if name in _warm else _WARM_UP:
            self.prepare(name, text, {**given, "history": history}, watched=False).needs_llm()
        _warm.add(name)

    async def provisional(self, text: object, arguments: Mapping[str, Any]) -> Route | None:
        """The local guess if `route` would ask the LLM, else None. No watcher sees it."""
        unwatched = partial(self.prepare_async, "route", text, watched=False)
        if self.llm is None or not await (await unwatched(arguments)).needs_llm_async():
            return None
        local: Call[Route] = await unwatched({**arguments, "escalate": "never"})
        await local.needs_llm_async()
        return local.result

    def each(self, calls: Iterable[NamedCall] | AsyncIterable[NamedCall]) -> AsyncGenerator[Any, None]:
        """The result or `InputError` of each call, in order. Calls wait for the LLM's slots, and none is shed."""
        from router.batch import in_order

        async def prepare(call: NamedCall) -> Call[Any]:
            name, arguments = call[0], await offload(partial(with_text, call[1]))
            return await self.prepare_async(name, arguments.pop("text", None), arguments)

        return in_order(calls, prepare, _ROWS_A_SLOT * (self.llm.max_concurrency if self.llm else 1))

    def confirm(self, proposal: Proposal[Any], choice: int = 0, **reading: Any) -> Proposable:
        """The decision that the person made, after the watchers have seen it."""
        decision: Proposable = proposal.confirm(choice, **reading)
        # A worker that only confirms needs no catalog, and then goes by what the proposal carries.
        if self.options.catalog is not None and isinstance(decision, Output):
            self._check_labels("confirmed", decision)
        self._observers.confirmed(proposal, decision)
        return decision

    def close(self) -> None:
        if self._client:
            self._client.close()

    def _check_labels(self, role: str, output: Output) -> None:
        """Refuse an output from a catalog that has a label which this one lacks."""
        one_of(f"{role} shape", str(output.shape), self.catalog.shapes)
        one_of(f"{role} intent", str(output.intent), self.catalog.intents)

    def _turn(self, request: _Request) -> Flow[Turn]:
        page = request.arguments.get("page")
        has_page = bool(page.strip() if isinstance(page, str) else page)
        return self._built_in(request, TURN, partial(TurnCase, has_page=has_page))

    def _output(self, request: _Request, pins: Pins, previous: Output | None) -> Flow[Output]:
        if self._has_fixtures:
            own = None if self.catalog.is_default else self.catalog.definition
            given = {**request.policy.given, "previous": previous and summary(previous), "catalog": own}
            request.policy = request.policy._replace(given=given)
        today = request.arguments.get("today")
        return self._built_in(request, OUTPUT, partial(output_case, pins=pins, previous=previous, today=today))

    def _route(self, request: _Request, pins: Pins, previous: Output | None) -> Flow[Route]:
        turn = yield from self._turn(request)
        if turn.confident and turn.kind in (Kind.GREETING, Kind.STATUS):
            return Route.of(turn, None)
        request.started = perf_counter()
        request.policy = request.policy._replace(matters=attrgetter("in_scope"))
        return Route.of(turn, (yield from self._output(request, pins, previous)))

    def _choice(self, request: _Request, taxonomy: "Taxonomy") -> Flow[Choice]:
        from router.taxonomy.predict import ChoiceCase, narrowed
        from router.taxonomy.taxonomy import taxonomy_fingerprint

        labels = narrowed(taxonomy, request.arguments.get("labels"))
        if self._has_fixtures:
            given = {**request.policy.given, "taxonomy": taxonomy_fingerprint(taxonomy), "labels": sorted(labels)}
            request.policy = request.policy._replace(given=given)
        case = partial(ChoiceCase, taxonomy, labels, request.message, request.exchange, self._instructions)

        def flow() -> Flow[Choice]:
            # An encoder takes milliseconds, however short the text.
            return (yield from _watched(request, (yield case) if taxonomy.encoder else case()))

        return flow()

    def _built_in(self, request: _Request, label_set: LabelSet, case: Callable[..., Case[D]]) -> Flow[D]:
        given = (request.message, request.exchange)
        tiers = self._tiers[label_set]
        later = [partial(case, options, *given) if options else None for options in tiers[1:]]
        return _watched(request, case(tiers.shipped, *given), *later)


def _watched(request: _Request, case: Case[D], *later: Callable[[], Case[D]] | None) -> Flow[D]:
    decision = yield from decide(case, request.policy, request.started, *later)
    if request.observers:
        request.observers.decided(case, request.policy, decision)
        if request.put_off is None:
            request.observers.announce(decision)
        else:
            request.put_off.append(partial(request.observers.announce, decision))
    return decision


def _taxonomy_apart(arguments: Mapping[str, Any]) -> tuple["Taxonomy", dict[str, Any]]:
    from router.taxonomy.taxonomy import Taxonomy

    rest = dict(arguments)
    if not isinstance(taxonomy := rest.pop("taxonomy", None), Taxonomy):
        raise InputError(f"choose takes a Taxonomy and then the text, not a {type(taxonomy).__name__} first")
    return taxonomy, rest


def label_sets_for(catalog: Catalog) -> dict[str, LabelSet]:
    """The label sets by name, with the values that this catalog gives their labels."""
    return LABEL_SETS | {OUTPUT.name: label_set_for(catalog)}


def _compile(rule: Rule, catalog: Catalog) -> Cue:
    """Check a caller's rule against the labels of turns and of the catalog."""
    owners = {label: label_set for label_set in label_sets_for(catalog).values() for label in label_set.labels}
    named = [label for label, value in rule.labels.items() if value is not None]
    if not named or not owners.keys() >= set(named):
        raise ConfigError(f"rule {rule.name!r} sets {', '.join(named) or 'no label'}; it can set {', '.join(owners)}")
    cue = compile_rule(rule, lambda label, value: owners[label].parse(label, value))
    shape, mode = cue.labels.get("shape"), cue.labels.get("content_mode")
    reason = Pins(shape=shape, content_mode=mode, catalog=catalog).contradiction()
    if len(kinds := implied_kinds(cue.labels)) > 1:
        reason = "only an action has an action_type, and only a question is reposted"
    elif any(cue.labels.get("stance") not in STANCES[kind] for kind in kinds):
        reason = f"the kind {min(kinds)} cannot have the stance {cue.labels['stance']}"
    if reason:
        raise ConfigError(f"the labels of rule {rule.name!r} contradict each other: {reason}")
    return cue


def _rules_for(label_set: LabelSet, rules: Iterable[Cue]) -> list[Cue]:
    """The rules that set any of these labels, less their other labels."""
    return [
        Cue(rule.name, rule.pattern, **own)
        for rule in rules
        if (own := {label: value for label, value in rule.labels.items() if label in label_set.labels})
    ]

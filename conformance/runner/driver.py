"""The one driver. `run`, pytest, `fuzz` and `interop` all ask and log through it, and so find the same gaps."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from functools import partial
from typing import Self

from msgspec.structs import replace

from conformance.extensions.discovery import get_draft
from conformance.results.log import Implementation, Input, Record, Result, Run
from conformance.results.privacy import withheld_input, withheld_result
from conformance.results.roles import role_operations
from conformance.runner.plan import Plan, Work, claimed_drafts
from conformance.transports.discovery import Target
from conformance.transports.interface import Adapter
from conformance.util.errors import SetupError

# After so many answers the adapter confirms that the implementation still works. Only then are they logged.
_BATCH = 64

OnRecords = Callable[[list[Record]], object]


def claims_of(target: Target, adapter: Adapter) -> Implementation:
    manifest, identity = target.manifest, adapter.identity
    for role in manifest.roles:
        if (operation := role_operations()[role]) not in identity.operations:
            raise SetupError(f"{manifest.name} claims the role {role}, and does not offer {operation}")
    return Implementation(
        manifest.name,
        identity.version or manifest.version,
        target.reference,
        adapter.transport,
        identity.runtime,
        claimed_drafts(manifest),
        manifest.forms,
        manifest.extensions,
        identity.operations,
        manifest.options,
        manifest.migrates_on_load and get_draft(manifest.migrates_on_load).name,
        manifest.checks,
        manifest.roles,
        is_ours=target.is_ours(),
    )


def start_target(plan: Plan, target: Target, work: Work | None, stack: ExitStack) -> tuple[Adapter, Implementation]:
    digest = target.digest()
    adapter = stack.enter_context(target.adapter(plan.timeout))
    planned = {"left_out": work.left_out, "vectors_digest": work.digest} if work else {}
    return adapter, replace(claims_of(target, adapter), adapter_digest=digest, **planned)


class Driver:
    """Drives one implementation, and adds what it answers to a run. As a context manager it stops what it started."""

    def __init__(
        self,
        run: Run,
        start: Callable[[ExitStack], tuple[Adapter, Implementation]],
        on_records: OnRecords | None = None,
    ) -> None:
        """`start` is called when the implementation is first needed. `on_records` hears of all that is added."""
        self.run = run
        # On the clock of time.monotonic. Shrinking gives up then.
        self.deadline = math.inf
        self._start, self._on_records = start, on_records
        self._started: tuple[Adapter, Implementation] | None = None
        self._stack = ExitStack()
        # Those of the run, and those that wait to be logged.
        self.inputs = dict(run.inputs)
        self._pending: list[Input | Result] = []
        self._unconfirmed = 0
        # The first so many results of the run, by implementation, draft and operation.
        self._indexed = 0
        self._index: dict[tuple[str, str, str], list[Result]] = defaultdict(list)

    @classmethod
    def of(
        cls, run: Run, plan: Plan, target: Target, work: Work | None = None, on_records: OnRecords | None = None
    ) -> Self:
        return cls(run, partial(start_target, plan, target, work), on_records)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._stack.close()

    def start(self) -> tuple[Adapter, Implementation]:
        """Start the implementation and log its claims, unless that has been done."""
        if self._started:
            return self._started
        adapter, claims = self._started = self._start(self._stack)
        earlier = next((each for each in self.run.implementations if each.name == claims.name), None)
        if earlier is None:
            self._add([claims])
        elif self.run.header.resumed and earlier != claims:
            what = "what --vectors holds" if earlier.vectors_digest != claims.vectors_digest else claims.name
            raise SetupError(f"{what} has changed since the run was interrupted; start a new run")
        return adapter, claims

    def logged(self, name: str, draft: str, operation: str) -> list[Result]:
        """What the run holds of one implementation on one draft in one operation."""
        for each in self.run.results[self._indexed :]:
            self._index[each.implementation, each.draft, each.operation].append(each)
        self._indexed = len(self.run.results)
        return list(self._index[name, draft, operation])

    def log(self, result: Result, sent: Input, origin: bytes) -> Result:
        """Queue a result for the log, and return it as it will be there. `origin` is what `sent` was made from."""
        key = sent.draft, sent.vector.id
        if key not in self.inputs:
            self.inputs[key] = sent if self.run.header.shows_values else withheld_input(sent, origin)
            self._pending.append(self.inputs[key])
        self._pending.append(result := withheld_result(result, self.inputs[key]))
        self._unconfirmed += result.outcome is not None
        if self._unconfirmed >= _BATCH:
            self.settle()
        return result

    def settle(self) -> None:
        """Have the adapter confirm that the implementation still works, and then log what it has answered."""
        if self._unconfirmed:
            self.start()[0].confirm()
        pending, self._pending, self._unconfirmed = self._pending, [], 0
        self._add(pending)

    def abandon(self) -> None:
        """Forget the answers that have not been confirmed."""
        self._pending, self._unconfirmed = [], 0

    def _add(self, records: Iterable[Record]) -> None:
        if (added := list(filter(self.run.add_if_new, records))) and self._on_records:
            self._on_records(added)

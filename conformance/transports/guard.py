"""What every transport gets from the suite: secrets are hidden, and an outage is never taken for an answer."""

from collections.abc import Iterable
from functools import cache
from types import TracebackType

from conformance.operations import OPERATIONS
from conformance.transports.controls import Controls
from conformance.transports.interface import Adapter, Answer, Identity, Request
from conformance.transports.manifest import Manifest
from conformance.util.errors import SetupError
from conformance.util.text import shorten
from conformance.vectors.sets import golden_set

_LABEL_LENGTH = 200


class GuardedAdapter(Adapter):
    def __init__(self, inner: Adapter, manifest: Manifest) -> None:
        self._inner = inner
        self.transport, self.concurrency = inner.transport, inner.concurrency
        self._manifest = manifest
        self._secrets = manifest.secrets()

    def start(self) -> Identity:
        try:
            identity = self._inner.start()
        except SetupError as error:
            raise self._without_secrets(error) from None
        self._controls = Controls(self._manifest.name, self._manifest.drafts[0], self._ask, self._inner.controls())
        version, runtime, *others = (
            shorten(self._secrets.message(text), _LABEL_LENGTH)
            for text in (identity.version, identity.runtime, *identity.others)
        )
        return Identity(identity.operations, version, runtime, tuple(others))

    def call(self, request: Request) -> Answer:
        answer = self._controls.call(request)
        if answer.document is None or OPERATIONS[request.operation].gives == "verdict":
            return Answer(answer.outcome, None, answer.message, answer.reason)

        def is_public(text: bytes) -> bool:
            """Hiding what was sent, or a word of the format, would look like a fault of the implementation."""
            is_sent = text in request.document or text in repr(request.arguments).encode()
            return is_sent or _is_in_vectors(text, self._manifest.drafts[0])

        return Answer(answer.outcome, self._secrets.hidden(answer.document, is_public), answer.message, answer.reason)

    def _ask(self, request: Request) -> Answer:
        try:
            answer = self._inner.call(request)
        except SetupError as error:
            raise self._without_secrets(error) from None
        if not answer.message:
            return answer
        return Answer(answer.outcome, answer.document, self._secrets.message(answer.message), answer.reason)

    def adopt_controls(self, accepted: Iterable[Request]) -> None:
        for request in accepted:
            self._controls.keep(request, ("ok", ""))

    def confirm(self) -> None:
        self._controls.confirm()

    def close(self) -> None:
        self._inner.close()

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        try:
            if kind is None:
                self.confirm()
        finally:
            self.close()

    def _without_secrets(self, error: SetupError) -> SetupError:
        return SetupError(self._secrets.message(str(error)))


@cache
def _is_in_vectors(text: bytes, draft: str) -> bool:
    return any(text in data for data in golden_set(draft).data.values())

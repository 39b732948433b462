"""Computing content hashes."""

from collections.abc import Iterable

from conformance.drafts.syntaxes import DIGEST_BYTES, SYNTAXES
from conformance.util import base64url


def content_hash(data: bytes) -> str:
    # Imported late here and below, because loading OpenSSL would slow every start.
    import hashlib

    return f"sha512-{base64url.encode(hashlib.sha512(data).digest())}"


def tokens_of(value: object, at: str) -> dict[str, str]:
    """The well-formed tokens of a `content_hash` whose algorithm is known, by pointer."""
    entries = {f"{at}/{index}": token for index, token in enumerate(value)} if isinstance(value, list) else {at: value}
    return {
        pointer: token
        for pointer, token in entries.items()
        if isinstance(token, str) and token.partition("-")[0] in DIGEST_BYTES and not SYNTAXES["hash"].diagnose(token)
    }


class Digests:
    """The digests of some content under the algorithms that the given tokens name."""

    def __init__(self, tokens: Iterable[str], pieces: Iterable[bytes]) -> None:
        import hashlib

        hashers = {name: hashlib.new(name) for name in {token.partition("-")[0] for token in tokens}}
        for piece in pieces:
            for hasher in hashers.values():
                hasher.update(piece)
        self._digests = {name: hasher.digest() for name, hasher in hashers.items()}

    def contradicts(self, token: str) -> bool:
        algorithm, _, digest = token.partition("-")
        return self._digests[algorithm] != base64url.decode(digest)

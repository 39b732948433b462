"""The bytes of a large vector, made from a few lines of its manifest. vectors/README.md is the reference."""

import base64
import hashlib
import io
from functools import lru_cache
from typing import Annotated

from msgspec import Meta, Struct

from conformance.util import limits
from conformance.util.errors import SetupError

_Count = Annotated[int, Meta(ge=0, le=limits.DOCUMENT_BYTES)]
# In each copy of a seed, this stands for the number of the copy.
NUMBER = b"#"
# Base64 is made from so many bytes at a time, since getting fresh memory takes longer than the encoding.
_PIECE = 3 << 14


class Wrapping(Struct, frozen=True, omit_defaults=True):
    """What is done to the bytes so far, in this order. In the texts, each character stands for one byte."""

    # In hex. With them the bytes are padded and encrypted with AES-CBC.
    key: str = ""
    iv: str = ""
    base64url: bool = False
    before: str = ""
    after: str = ""


class BytesRecipe(Struct, frozen=True, omit_defaults=True):
    seed: str
    # It starts from so many bytes of the seed's SHAKE-128, or from so many copies of the seed.
    noise: _Count = 0
    copies: _Count = 0
    wrappings: Annotated[tuple[Wrapping, ...], Meta(max_length=limits.LAYERS)] = ()
    # Of the result.
    size: _Count = 0
    sha256: str = ""


# The cache holds about the recipes of one draft, which several operations need in turn.
@lru_cache(maxsize=12)
def made(recipe: BytesRecipe) -> bytes:
    """Raises SetupError unless the bytes are those that the recipe promises."""
    try:
        data = follow(recipe, recipe.size)
    except ValueError as error:
        raise SetupError(f"the recipe of a large vector is damaged: {error}") from None
    if (len(data), hashlib.sha256(data).hexdigest()) != (recipe.size, recipe.sha256):
        raise SetupError("the recipe of a large vector is damaged: it gives other bytes than it states")
    return data


def follow(recipe: BytesRecipe, most: int = limits.DOCUMENT_BYTES) -> bytes:
    """Raises ValueError for a recipe that cannot be followed, or that grows past `most` bytes."""

    def check(size: int) -> None:
        if size > most:
            raise ValueError("it gives more bytes than it states")

    seed, data = recipe.seed.encode("latin-1"), bytearray()
    check(recipe.noise + recipe.copies * max(len(seed), 1))
    noise = _noise(seed, recipe.noise)
    for number in range(recipe.copies):
        data += seed.replace(NUMBER, b"%d" % number)
        check(len(noise) + len(data))
    whole = noise + bytes(data)
    for wrapping in recipe.wrappings:
        check(len(whole := wrap(whole, wrapping)))
    return whole


# The large vectors of all drafts start from the same few recordings.
@lru_cache(maxsize=4)
def _noise(seed: bytes, size: int) -> bytes:
    return hashlib.shake_128(seed).digest(size)


def wrap(data: bytes, wrapping: Wrapping) -> bytes:
    if wrapping.key:
        data = encrypt_in_cbc(data, bytes.fromhex(wrapping.key), bytes.fromhex(wrapping.iv))
    whole, view = io.BytesIO(), memoryview(data)
    whole.write(wrapping.before.encode("latin-1"))
    for start in range(0, len(data), _PIECE):
        piece = view[start : start + _PIECE]
        whole.write(base64.urlsafe_b64encode(piece).rstrip(b"=") if wrapping.base64url else piece)
    whole.write(wrapping.after.encode("latin-1"))
    return whole.getvalue()


def encrypt_in_cbc(data: bytes, key: bytes, iv: bytes) -> bytes:
    """AES-CBC with the padding of PKCS #7."""
    from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
    from cryptography.hazmat.primitives.padding import PKCS7

    padder, encryptor = PKCS7(128).padder(), Cipher(algorithms.AES(key), modes.CBC(iv)).encryptor()
    return encryptor.update(padder.update(data) + padder.finalize()) + encryptor.finalize()

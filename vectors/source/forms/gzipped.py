"""gzip around each form and inside the signed and encrypted ones. Support is a SHOULD, so a refusal only warns."""

import base64
import gzip
import struct
import zlib
from functools import partial

from vectors.source import jose
from vectors.source.case import Case, by_id
from vectors.source.edits import Edit, become, put, rewrite
from vectors.source.forms.encrypted import CTY, jwe_in
from vectors.source.forms.signed import SIGNATURE, VALIDATE, VERIFY, jws_in
from vectors.source.jose import Layout

_HEADER_CRC, _EXTRA, _NAME, _COMMENT = 2, 4, 8, 16
# Kept as bytes, since what a compressor writes depends on its version.
_COMPRESSED_BY_SYNTAX = {
    "0.4.0": (
        "H4sIAAAAAAACA22OQW4CMQxF9z3FyFsm4CSTapgTcABWRQhlEreKFJIRBFSE5u7EVRdIsLT9/vu+w9XlBEMDuOyWCG0Dl0vwfwu5"
        "NlaOSjjtO9GT+Ra9VlaMbq2s++w1Os+8O5Et5A+2cEqhMgK1wG4rcdA4IH4xNdlTCXSuyO4OhSKzC8m0MSgRYW6bdwcJ877GfbAx"
        "//ynbxMxVei3sPpcqvu1G991Y9tI9h2pGp9FqynakJim5LIPicsg5US8G7O/8byhGHP9aP54AE/3ktA5AQAA"
    ),
    "0.5.0": (
        "H4sIAAAAAAACA5WPQW7DIBBF9z2FNduadIBQOT5BD9BVoyjCMK2QKFiBVI0i3z1MlEWrZtMln/ff15zhy+UEYwe4MiuEvoPjMfhr"
        "IDfGykkJp/1aDGTexaCVFZPbKOueB43OM+8OZCv5va3cUqiMQC1w/Spx1DgivjE120MNVBqyPUOlyOyjZNoYlIiw9N29DwnLrtUL"
        "lRJyuvVLbba/a3hvDftOssEHG/PHNdktv4O2e5qJfZW+K/f/NcCyT2q6n5anOdqQGKXksg+JlyDlRJxN2Z/4/UIx5nbh8nAB3mW7"
        "YYkBAAA="
    ),
}


def stored(data: bytes, flags: int = 0, fields: bytes = b"") -> bytes:
    """A gzip member with one uncompressed block (RFC 1952; RFC 1951, section 3.2.4)."""
    header = struct.pack("<2sBBIBB", b"\x1f\x8b", 8, flags, 0, 0, 255) + fields
    if flags & _HEADER_CRC:
        header += struct.pack("<H", zlib.crc32(header) & 0xFFFF)
    block = struct.pack("<BHH", 1, len(data), len(data) ^ 0xFFFF) + data
    return header + block + struct.pack("<II", zlib.crc32(data), len(data))


def exactly(data: bytes) -> Edit:
    return rewrite(lambda _: data)


def with_byte(data: bytes, index: int, value: int) -> bytes:
    changed = bytearray(data)
    changed[index] = value
    return bytes(changed)


def add_gzipped(origins: list[Case], signed_layout: Layout, encrypted_layout: Layout) -> None:
    jws, jwe = partial(jws_in, signed_layout), partial(jwe_in, encrypted_layout)
    cases = by_id(origins)
    text = cases["base.text"]
    signed = cases["jws.text"]
    encrypted = cases["jwe.text"]

    compressed = base64.b64decode(_COMPRESSED_BY_SYNTAX[text.document["vcon"]])
    assert gzip.decompress(compressed) == text.data
    uncompressed = stored(text.data)
    gzip_cty = put(CTY, "application/vcon+gzip")

    unsigned = text.valid("gzip.unsigned", "A gzipped vCon", exactly(compressed), section="5.4").using(
        forms=("unsigned", "gzip"), severity="warning"
    )
    fields = b"\x06\x00Ex\x02\x00\x01\x02" + b"call.vcon\0" + b"A sample\0"
    for name, summary, data in (
        ("stored", "A block that is not compressed", uncompressed),
        ("file-name", "A file name in the gzip header", stored(text.data, _NAME, b"call.vcon\0")),
        (
            "all-fields",
            "Every optional header field",
            stored(text.data, _EXTRA | _NAME | _COMMENT | _HEADER_CRC, fields),
        ),
        ("two-members", "A vCon spread over two gzip members", stored(text.data[:100]) + stored(text.data[100:])),
    ):
        unsigned.valid(f"gzip.unsigned.{name}", summary, exactly(data), section="5.4")

    for name, summary, data in (
        ("magic-only", "The magic number and nothing else", uncompressed[:2]),
        ("truncated", "A stream that ends halfway", compressed[: len(compressed) // 2]),
        ("method", "An unknown compression method", with_byte(uncompressed, 2, 7)),
        ("block-type", "A block of the reserved type", with_byte(uncompressed, 10, 0b111)),
        ("not-deflated", "JSON text right after the gzip header", uncompressed[:10] + text.data),
    ):
        unsigned.invalid(f"gzip.corrupt.{name}", "gzip.corrupt", summary, exactly(data)).using(
            operations=VALIDATE, severity="error"
        )
    for name, summary, data in (
        ("checksum", "Text that does not match the checksum", uncompressed.replace(b"Hello", b"Jello")),
        ("length", "A wrong length in the trailer", with_byte(uncompressed, -1, 1)),
        ("no-trailer", "A stream without its trailer", compressed[:-8]),
        ("trailing-text", "Text after the stream", compressed + b"Hello"),
    ):
        unsigned.invalid(f"gzip.corrupt.{name}", "gzip.corrupt", summary, exactly(data)).using(operations=VALIDATE)
    for name, rule, summary, edits in (
        (
            "invalid",
            "vcon.subject.type",
            "A gzipped vCon with a number for its subject",
            (put("/subject", 17), rewrite(stored)),
        ),
        ("not-json", "json.syntax", "Gzipped plain text", (exactly(stored(b"Hello")),)),
        ("empty", "json.syntax", "A stream that holds nothing", (exactly(stored(b"")),)),
    ):
        unsigned.invalid(f"gzip.unsigned.{name}", rule, summary, *edits).using(operations=VALIDATE, severity="error")

    gzipped_signed = signed.valid("gzip.signed", "A gzipped signed form", rewrite(stored), section="5.4").using(
        forms=("signed", "gzip"), severity="warning"
    )
    payload = signed.valid(
        "gzip.payload", "A signed form with a gzipped payload", become(jws(compressed), "/payload"), section="5.2"
    ).using(forms=("signed", "gzip"), severity="warning")
    payload.valid("gzip.payload.and-form", "A gzipped payload in a gzipped signed form", rewrite(stored), section="5.4")
    payload.invalid(
        "gzip.payload.truncated",
        "gzip.corrupt",
        "A good signature on half a stream",
        become(jws(compressed[: len(compressed) // 2])),
    ).using(operations=VALIDATE, severity="error")
    for twin, name, summary, edits in (
        (
            gzipped_signed,
            "signed.forged",
            "A gzipped signed form with a changed message",
            (put("/payload", cases["jws.forged.payload"].document["payload"]), rewrite(stored)),
        ),
        (
            payload,
            "payload.after-signing",
            "A payload that was gzipped after signing",
            (put("/signatures", signed.document["signatures"]),),
        ),
        (
            payload,
            "payload.recompressed",
            "A payload that was compressed anew",
            (put("/payload", jose.encode(uncompressed)),),
        ),
    ):
        twin.invalid(f"gzip.{name}", "jws.signature.invalid", summary, *edits, at=SIGNATURE).using(
            operations=VERIFY, severity="error"
        )

    encrypted.valid("gzip.encrypted", "A gzipped encrypted form", rewrite(stored), section="5.4").using(
        forms=("encrypted", "gzip"), severity="warning"
    )
    plaintext = encrypted.valid(
        "gzip.plaintext",
        "A signed form that was gzipped and then encrypted",
        become(jwe(gzipped_signed.data), "/ciphertext"),
        gzip_cty,
        section="5.3.1",
    ).using(forms=("encrypted", "gzip"), severity="warning")
    plaintext.valid(
        "gzip.plaintext.unlabelled",
        "A gzipped plaintext whose content type does not say so",
        put(CTY, "application/vcon"),
        section="5.3.1",
    )
    plaintext.valid(
        "gzip.plaintext.payload-only",
        "A gzip content type that describes the payload and not the plaintext",
        become(jwe(payload.data), CTY),
        gzip_cty,
        section="5.3.1",
    ).using(inner=payload.id)
    plaintext.valid(
        "gzip.every-layer",
        "gzip around the payload, the signed form and the encrypted form",
        become(jwe(stored(payload.data))),
        gzip_cty,
        rewrite(stored),
        section="5.4",
    ).using(inner=payload.id)
    plaintext.invalid(
        "gzip.plaintext.truncated",
        "gzip.corrupt",
        "A good tag on half a stream",
        become(jwe(gzipped_signed.data[: len(gzipped_signed.data) // 2])),
        gzip_cty,
    ).using(operations=(), inner=None)

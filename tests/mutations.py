"""Seeded damage to files: to their bytes, and to one value of their JSON."""

import json

SNIPPETS = [
    *(
        b"\x00",
        b"\xff",
        b"\xef\xbb\xbf",
        b"\x1f\x8b",
        b"\r\n",
        b"\n",
        b"\\ud800",
        b'"',
        b"\\",
        b"{",
        b"}",
        b"[",
        b"]",
        b",",
    ),
    *(b"null", b"-1", b"1e999", b"9" * 30, b"=", b"#", b"<", b"&", b"~~~", b"```", b"\f", b"{::include x}", b"/", b"."),
]
VALUES = [
    *(None, True, 0, -1, 1.5, 2**70, 1e308, "", "x", "\u0000", "../..", "²", "/", "*", "0.5.0", "core-04", "4" * 5000),
    *([], [None], [[]], [0, 0], {}, {"": {}}, [{}], "e30", "AA"),
]


def damage_bytes(chance, data):
    for _ in range(chance.randint(1, 3)):
        start = chance.randrange(len(data) + 1)
        end = min(len(data), start + chance.choice((0, 1, 1, 5, 50, len(data))))
        data = data[:start] + chance.choice((b"", chance.choice(SNIPPETS), data[start:end] * 2)) + data[end:]
    return data


def places(value):
    keys = value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    for key in keys:
        yield value, key
        yield from places(value[key])


def damage_json(chance, data):
    try:
        document = json.loads(data)
    except (ValueError, RecursionError):
        return damage_bytes(chance, data)
    for _ in range(chance.randint(1, 2)):
        if found := list(places(document)):
            holder, key = chance.choice(found)
            other, other_key = chance.choice(found)
            if chance.random() < 0.2:
                del holder[key]
            else:
                holder[key] = json.loads(
                    json.dumps(other[other_key] if chance.random() < 0.3 else chance.choice(VALUES))
                )
    return json.dumps(document).encode()


def damage(chance, data):
    return (damage_bytes if chance.random() < 0.3 else damage_json)(chance, data)

"""Questions on who is in a dialog (4.3.4), who began it (4.3.5), its history (4.3.13) and transfers (4.3.14)."""

from typing import Any

from vectors.source.content import url
from vectors.source.core04.bases import (
    EXTERNAL_DIALOG,
    INCOMPLETE_DIALOG,
    RECORDING,
    RECORDING_DIALOG,
    START,
    TEXT_DIALOG,
    TRANSFER,
    base64url,
    content_hash,
    wav,
)
from vectors.source.edits import put
from vectors.source.questions import ANN, BOB, CAT, DAN, FOUR_PARTIES, TEN_O_CLOCK, ask

Members = dict[str, Any]


def _recording(parties: object, channels: int = 1, **further: object) -> Members:
    return RECORDING_DIALOG | {"parties": parties, "body": base64url(wav(channels))} | further


def _ask_dialog(id: str, summary: str, question: str, dialog: Members, answer: object) -> None:
    about = "/dialog/0/originator" if question == "originator" else "/dialog/0/parties"
    arguments = {"question": question, "at": "/dialog/0"}
    ask(RECORDING, id, summary, arguments, answer, put("/dialog/0", dialog), FOUR_PARTIES, about=about)


# A flat array of several indices is one channel or several, as the media has it, so its channels are not asked for.
for name, summary, parties, channels in (
    ("bare", "One index without an array", 2, [[CAT]]),
    ("bare-zero", "The index 0 without an array", 0, [[ANN]]),
    ("single", "An array of one index", [1], [[BOB]]),
    ("nested-singles", "Two channels with one party each, in arrays", [[1], [0]], [[BOB], [ANN]]),
    ("mix-first", "Two parties on the first channel", [[0, 2], 1], [[ANN, CAT], [BOB]]),
    ("mix-second", "Two parties on the second channel", [3, [0, 1]], [[DAN], [ANN, BOB]]),
    ("zero-beside-mix", "The index 0 alone on a channel", [0, [2, 3]], [[ANN], [CAT, DAN]]),
    ("two-mixes", "Two parties on each channel", [[3, 1], [2, 0]], [[DAN, BOB], [CAT, ANN]]),
    ("three", "Three channels out of the order of the parties", [2, [3, 0], 1], [[CAT], [DAN, ANN], [BOB]]),
    ("on-both", "One party on both channels", [[0, 1], [1, 2]], [[ANN, BOB], [BOB, CAT]]),
    ("unused-first", "An unused first channel", [None, 1], [[], [BOB]]),
    ("unused-last", "An unused last channel", [0, None], [[ANN], []]),
    ("unused-middle", "An unused channel between two others", [2, None, 0], [[CAT], [], [ANN]]),
    ("unused-and-mix", "An unused channel beside a mixed one", [[1, 3], None], [[BOB, DAN], []]),
):
    _ask_dialog(f"channel.{name}", summary, "channels", _recording(parties, len(channels)), channels)

for name, summary, dialog, present in (
    ("bare-zero", "The index 0 without an array", _recording(0), [ANN]),
    ("mono", "Three parties mixed on one channel", _recording([3, 0, 2]), [DAN, ANN, CAT]),
    ("stereo", "Two parties on a channel each", _recording([2, 1], 2), [CAT, BOB]),
    ("nested", "Parties in an inner array", _recording([3, [0, 1]], 2), [DAN, ANN, BOB]),
    ("unused", "An unused channel, which is nobody", _recording([None, 2], 2), [CAT]),
    ("text", "A message to two others", TEXT_DIALOG | {"parties": [3, 1, 2]}, [DAN, BOB, CAT]),
):
    _ask_dialog(f"channel.parties.{name}", summary, "parties", dialog, present)

TYPED = TEXT_DIALOG | {"duration": 2.5}
for name, summary, dialog, originator in (
    ("implied.zero", "The first party listed, who is party 0", _recording([0, 1]), ANN),
    ("implied.unsorted", "The first party listed, whose index is the highest", _recording([2, 0, 1]), CAT),
    ("implied.bare", "The only party, without an array", _recording(3), DAN),
    ("implied.bare-zero", "Party 0 alone, without an array", _recording(0), ANN),
    ("implied.stereo", "The party on the first channel", _recording([1, 0], 2), BOB),
    ("implied.nested", "The party on the first channel, in an array", _recording([[2], [0, 1]], 2), CAT),
    ("implied.typed", "The sender of a typed message", TEXT_DIALOG | {"parties": [2, 0], "duration": 2.5}, CAT),
    ("implied.typed-bare", "A lone sender, without an array", TEXT_DIALOG | {"parties": 1, "duration": 2.5}, BOB),
    ("implied.text", "A message without a duration", TEXT_DIALOG | {"parties": [1, 0, 2]}, BOB),
    ("implied.incomplete", "The caller of a call that failed", INCOMPLETE_DIALOG | {"parties": [3, 1]}, DAN),
    ("stated.second", "The second party listed", _recording([0, 1], originator=1), BOB),
    ("stated.zero", "Party 0, who is not listed first", _recording([1, 0], originator=0), ANN),
    ("stated.index", "An index into the vCon's parties, not the dialog's", _recording([2, 3, 1], originator=1), BOB),
    ("stated.absent", "An organiser who is not in the recording", _recording([0, 1], originator=3), DAN),
    ("stated.other-leg", "The caller, in the recording of the other party", _recording(2, originator=0), ANN),
    ("stated.text", "A sender who is listed last", TYPED | {"parties": [0, 1, 2], "originator": 2}, CAT),
):
    _ask_dialog(f"originator.{name}", summary, "originator", dialog, originator)


def _ask_history(id: str, summary: str, entries: list[Members], index: int, answer: Members) -> None:
    at = f"/dialog/0/party_history/{index}"
    dialog = EXTERNAL_DIALOG | {"parties": [2, 0, 1], "party_history": entries}
    arguments = {"question": "event", "at": at}
    ask(
        RECORDING,
        f"history.{id}",
        summary,
        arguments,
        answer,
        put("/dialog/0", dialog),
        FOUR_PARTIES,
        about=f"{at}/event",
    )


def _entry(event: str, party: int, second: int, **further: object) -> Members:
    return {"party": party, "time": f"2025-03-04T10:00:{second:02}Z", "event": event} | further


STAY = [
    _entry("join", 2, 0),
    _entry("hold", 0, 10),
    _entry("unhold", 0, 20),
    _entry("mute", 1, 30),
    _entry("unmute", 1, 40),
    _entry("drop", 2, 50),
]
for index, (event, who, second) in enumerate(
    (
        ("join", CAT, 0),
        ("hold", ANN, 10),
        ("unhold", ANN, 20),
        ("mute", BOB, 30),
        ("unmute", BOB, 40),
        ("drop", CAT, 50),
    )
):
    told = {"type": event, "party": who, "time": TEN_O_CLOCK + second}
    _ask_history(event, f"The event {event} among six entries", STAY, index, told)

for name, summary, event, button in (
    ("keydown", "A key that was pressed", "keydown", "5"),
    ("keyup", "A key that was released", "keyup", "#"),
    ("button-zero", "The key 0, which is a string", "keydown", "0"),
    ("button-label", "A button with a label", "keydown", "Raise hand"),
):
    told = {"type": event, "party": BOB, "time": TEN_O_CLOCK + 5, "button": button}
    _ask_history(name, summary, [_entry(event, 1, 5, button=button)], 0, told)

told = {"type": "drop", "party": ANN, "time": TEN_O_CLOCK + 45}
_ask_history("unsorted", "An entry before an earlier one", [_entry("drop", 0, 45), _entry("join", 1, 3)], 0, told)


def call(duration: int, *parties: int) -> Members:
    """A recording that an answer can name by its duration."""
    file = {"url": url(f"{duration}.wav"), "content_hash": content_hash(b"%d seconds" % duration)}
    return EXTERNAL_DIALOG | {"parties": list(parties), "duration": duration} | file


def _transfer(**roles: int) -> Members:
    return {"type": "transfer", "start": START} | roles


def _ask_transfer(id: str, summary: str, dialogs: list[Members], index: int, **answers: object) -> None:
    for role, answer in answers.items():
        at = f"/dialog/{index}"
        arguments = {"question": "transfer", "at": at, "name": role}
        about = f"{at}/{'target_dialog' if role == 'target' else role}"
        edits = put("/dialog", dialogs), FOUR_PARTIES
        ask(TRANSFER, f"transfer.{id}.{role}", f"The {role} of {summary}", arguments, answer, *edits, about=about)


# No call's duration is the index of a dialog, so that an index cannot pass for an answer.
_ask_transfer(
    "consultative",
    "a transfer whose calls are out of order",
    [
        call(13, 1, 0),
        call(11, 1, 3),
        _transfer(transferee=1, transferor=3, transfer_target=0, original=1, consultation=3, target_dialog=0),
        call(12, 3, 0),
    ],
    2,
    transferee=BOB,
    transferor=DAN,
    transfer_target=ANN,
    original=11,
    consultation=12,
    target=13,
)
TWICE = [
    call(11, 0, 1),
    call(12, 0, 2),
    call(13, 0, 3),
    _transfer(transferee=0, transferor=1, transfer_target=2, original=0, target_dialog=1),
    _transfer(transferee=0, transferor=2, transfer_target=3, original=1, target_dialog=2),
]
_ask_transfer("blind", "a blind transfer", TWICE[:4], 3, transferee=ANN, original=11, consultation=None, target=12)
_ask_transfer("second", "a second transfer", TWICE, 4, transferor=CAT, transfer_target=DAN, original=12, target=13)
_ask_transfer(
    "unanswered",
    "a transfer whose target did not answer",
    [
        call(12, 0, 1),
        call(11, 2, 0),
        INCOMPLETE_DIALOG | {"parties": [2, 1], "duration": 30},
        _transfer(transferee=2, transferor=0, transfer_target=1, original=1, consultation=0, target_dialog=2),
    ],
    3,
    transferor=ANN,
    consultation=12,
    target=30,
)

"""Valid documents of core-04 to upgrade to core-05. Many upgrades are right, so invariants judge them."""

from collections.abc import Iterator

from conformance.vectors.manifest import Fact
from vectors.source.case import Case, origin
from vectors.source.core05.bases import ORIGINS
from vectors.source.edits import become
from vectors.source.folders import cases_of
from vectors.source.former_names import Members
from vectors.source.upgrades import Target, gone, has

_IDS = """
    base.minimal vcon.vcon.absent base.text base.recording base.incomplete base.attachment base.analysis base.redacted
    base.amended amended.url.https dialog.order.mixed-types table.text.originator.present
    table.incomplete.originator.present table.recording.originator.present dialog.originator.organiser
    dialog.parties.null-and-nested base.recording-set dialog.recordings.two-sets dialog.recordings.unsorted
    dialog.type.text-beside-set table.recording-set.party_history.present base.transfer
    table.transfer.consultation.present dialog.original.recording-set dialog.target_dialog.incomplete
    dialog.transfer.first dialog.transfer.chain dialog.transfer.abandoned table.recording.party_history.present
    dialog.party_history.unsorted party_history.event.keydown party_history.button.other-event
    conversation.contact-centre conversation.chat conversation.mail-thread conversation.consultative-transfer
    conversation.conference conversation.redacted
"""
# An event needs a time and a target, and the draft does not say where the upgrade finds them.
_UNDETERMINED = ("table.transfer.start.absent", "table.transfer.transfer_target.absent", "dialog.transfer.placeholders")

TARGET = Target("core-05", ("0.5.0", None), ORIGINS, "A")


def _facts(document: Members) -> Iterator[Fact]:
    for name in ("redacted", "amended"):
        if name in document:
            yield has(f"/{name}_from", document[name])
            yield gone(f"/{name}")


_made: dict[str, Case] = {}
for source in cases_of("core-04"):
    if source.id not in (*_IDS.split(), *_UNDETERMINED):
        continue
    plainer = source.twin
    while plainer and plainer.id not in _made:
        plainer = plainer.twin
    id = f"legacy.{source.id}"
    if plainer:
        case = _made[plainer.id].valid(
            id,
            source.summary,
            become(source.document, source.pointer),
            section=TARGET.section,
            expect="either" if source.id in _UNDETERMINED else "accept",
        )
    else:
        case = origin(ORIGINS, id, source.summary, source.document, TARGET.section)
    _made[source.id] = TARGET.mark(case, tuple(_facts(source.document)))
assert len(_made) == len(_IDS.split()) + len(_UNDETERMINED)

"""Following the validator's advice by its data."""

import copy

import conformance
from conformance.util import pointers


def fixed(document, finding):
    """A copy of the document with the finding's fix made."""
    changed = copy.deepcopy(document)
    holder = pointers.resolve(changed, finding.pointer.rpartition("/")[0])
    members = finding.fix.applied_to(holder)
    holder.clear()
    holder.update(members)
    return changed


def follow_each_fix(document, **options):
    """Each finding that has a fix, with what is wrong after that fix alone: itself again, or a new error."""
    before = conformance.validate(document, **options)
    errors = {(each.rule, each.pointer) for each in before.errors}
    for finding in (each for each in before.findings if each.fix):
        after = conformance.validate(fixed(document, finding), advice=False, **options)
        again = [each for each in after.findings if (each.rule, each.pointer) == (finding.rule, finding.pointer)]
        yield finding, again + [each for each in after.errors if (each.rule, each.pointer) not in errors]

"""Vectors for the signed, encrypted and gzipped forms, with the results that core-04 gives them.

A signature or a ciphertext depends on every byte inside, so these cannot be translated for another revision.
Each module has a function that makes them around the base documents that it finds in `origins`.
"""

from vectors.source.case import Case
from vectors.source.forms.encrypted import add_encrypted
from vectors.source.forms.encrypted_faults import add_faulty_encrypted
from vectors.source.forms.signed import add_signed
from vectors.source.forms.signed_forged import add_forged_signatures
from vectors.source.forms.signed_malformed import add_malformed_signed
from vectors.source.forms.signing_tasks import add_signing_tasks


def add_signed_and_encrypted(origins: list[Case]) -> None:
    add_signed(origins)
    add_forged_signatures(origins)
    add_malformed_signed(origins)
    add_encrypted(origins)
    add_faulty_encrypted(origins)
    add_signing_tasks(origins)

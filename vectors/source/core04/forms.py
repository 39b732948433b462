"""The signed, encrypted and gzipped forms around core-04's base documents."""

from vectors.source.core04.bases import ORIGINS
from vectors.source.forms import add_signed_and_encrypted

add_signed_and_encrypted(ORIGINS, gzipped=True)

"""Documents for tests, taken from the golden set."""

import json

from conformance.vectors.sets import golden_set


def data(name, draft="core-04"):
    return golden_set(draft).data[name]


def document(name="base.analysis", draft="core-04", **members):
    return json.loads(data(name, draft)) | members


def encoded(name="base.analysis", **members):
    return json.dumps(document(name, **members)).encode()

"""Implementations that live in the test's own process, so that hundreds can go through the driver quickly."""

import inspect
import json
from dataclasses import dataclass, field, replace
from functools import cache, partial
from pathlib import Path
from unittest.mock import patch

import msgspec

from conformance.extensions.discovery import get_draft
from conformance.results.summary import summary_of
from conformance.results.view import views_of
from conformance.results.writing import LogWriter
from conformance.runner.assignments import Assignment
from conformance.runner.plan import Plan
from conformance.runner.run import drive
from conformance.transports.discovery import Target
from conformance.transports.interface import Adapter, Answer, Identity
from conformance.transports.manifest import Manifest
from conformance.vectors.selection import Selection
from conformance.vectors.sets import with_large_vectors


def call(function, data, arguments):
    """As the import host does, pass only the arguments that the function names."""
    code = function.__code__
    if not code.co_flags & inspect.CO_VARKEYWORDS:
        arguments = {name: arguments[name] for name in code.co_varnames[1 : code.co_argcount] if name in arguments}
    output = function(data, **arguments)
    return output.encode() if isinstance(output, str) else output


class Miniature(Adapter):
    transport = "test"

    def __init__(self, operations):
        self.operations = operations

    def start(self):
        return Identity(tuple(self.operations))

    def call(self, request):
        try:
            return Answer("ok", call(self.operations[request.operation], request.document, request.arguments))
        except ValueError as error:
            return Answer("refused", message=str(error))
        except NotImplementedError:
            return Answer("unsupported")
        except TimeoutError:
            return Answer("timeout")
        except Exception as error:
            return Answer("crash", message=repr(error))

    def close(self):
        pass


@dataclass(frozen=True)
class MiniatureTarget(Target):
    operations: dict = field(default_factory=dict)

    def adapter(self, timeout):
        return Miniature(self.operations)

    def digest(self):
        return ""


def target(draft="core-04", forms=("unsigned",), name="mini", claims=None, **operations):
    """An implementation made of the given functions. `claims` has further keys of its manifest."""
    described = get_draft(draft)
    keys = {"drafts": (described.core.name,), "extensions": (draft,) * bool(described.extension), "version": "1"}
    keys["roles"] = ("validator",) * ("validate" in operations)
    manifest = msgspec.convert({"name": name, "forms": forms, "import": {"file": ""}} | keys | (claims or {}), Manifest)
    return MiniatureTarget(name, manifest, Path(), operations)


def driven(plan, large=False):
    """The large vectors are sent only on request, since they take longer than all others together."""
    works = [plan.work_for(each) for each in plan.targets]
    works = works if large else map(_without_large, works)
    return drive(plan, list(map(partial(Assignment, plan), plan.targets, works)), LogWriter(plan.new_run()))


def driven_whole(plan, large=False):
    """On the real golden set even in a test that has put the small one in its place, so that the run can be cached."""
    with patch("conformance.runner.plan.with_large_vectors", with_large_vectors):
        return driven(plan, large)


def _without_large(work):
    def small(vectors):
        return replace(vectors, vectors={name: each for name, each in vectors.vectors.items() if not each.recipe})

    return work._replace(sets={draft: small(vectors) for draft, vectors in work.sets.items()})


def viewed(draft="core-04", forms=("unsigned",), claims=None, **operations):
    """A run of the given operations, on all the vectors of a draft.

    The double claims `validator` unless `claims` has other roles, as many are built on the reference, which refuses the
    invalid shapes of the field set. A `validate` that is not given is never called.
    """
    double = target(draft, forms, claims=claims, **{"validate": len} | operations)
    plan = Plan([double], [draft], Selection(operations=tuple(operations)))
    return views_of([driven(plan)])[0]


def examine(*arguments, **operations):
    return summary_of(viewed(*arguments, **operations))


def reader(change):
    """A round trip that applies `change` to the parsed document and then honours `critical`."""

    def roundtrip(data):
        document = json.loads(data)
        change(document)
        if isinstance(document, dict) and (document.get("critical") or document.get("must_support")):
            raise ValueError("unsupported")
        return json.dumps(document).encode()

    return roundtrip


@cache
def _object_in(draft, owner, name):
    return draft.object_in(draft.objects[owner].parameters[name])


def objects_in(draft, value, owner=None):
    """Each object of a document with its type, outermost first."""
    owner = owner or draft.root
    if isinstance(value, list):
        for element in value:
            yield from objects_in(draft, element, owner)
    elif isinstance(value, dict):
        yield owner, value
        for name, member in list(value.items()):
            if isinstance(member, (dict, list)) and name in owner.parameters:
                inner = _object_in(draft, owner.name, name)
                yield from objects_in(draft, member, inner) if inner else ()

"""Implementations that live in the test's own process, so that hundreds can be graded quickly."""

import inspect
import json

from conformance.results import log
from conformance.results.log import Header, Implementation, Input, Run
from conformance.results.summary import summarise
from conformance.runner.examiner import Examiner
from conformance.transports.interface import Adapter, Answer, Identity
from conformance.vectors.selection import Selection
from conformance.vectors.sets import golden_set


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
        except TimeoutError:
            return Answer("timeout")
        except Exception as error:
            return Answer("crash", message=repr(error))

    def close(self):
        pass


def examine(draft="core-04", forms=("unsigned",), extensions=(), **operations):
    """The summary of a whole run on an implementation made of the given functions."""
    vectors = golden_set(draft)
    claims = Implementation("mini", "1", "mini", "test", "", (draft,), forms, extensions, tuple(operations), {})
    run = Run(Header(log.FORMAT, log.VERSION, "0", "", 1, Selection()), [claims])
    for operation in operations:
        for result in Examiner(Miniature(operations), claims, vectors, operation).results(
            list(vectors.vectors.values())
        ):
            run.add(Input(draft, vectors.vectors[result.vector], vectors.data[result.vector]))
            run.add(result)
    return summarise(run).implementations[0]


def reader(change):
    """A round trip that applies `change` to the parsed document and then honours `critical`."""

    def roundtrip(data):
        document = json.loads(data)
        change(document)
        if isinstance(document, dict) and (document.get("critical") or document.get("must_support")):
            raise ValueError("unsupported")
        return json.dumps(document).encode()

    return roundtrip


def objects_in(draft, value, owner=None):
    """Each object of a document with its type, outermost first."""
    owner = owner or draft.root
    if isinstance(value, list):
        for element in value:
            yield from objects_in(draft, element, owner)
    elif isinstance(value, dict):
        yield owner, value
        for name, member in list(value.items()):
            if isinstance(member, dict | list) and (parameter := owner.parameters.get(name)):
                inner = draft.object_in(parameter)
                yield from objects_in(draft, member, inner) if inner else ()

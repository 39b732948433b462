"""Checking the data of known extensions, each by its own draft."""

from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from conformance.errors import LimitError
from conformance.parsing import NotJson, parse
from conformance.requirements.draft import Draft
from conformance.requirements.extension import Extension, Site
from conformance.requirements.model import JsonObject
from conformance.requirements.plug_ins import extension_drafts
from conformance.text import closest, quote
from conformance.validator.compiler import compile_checks
from conformance.validator.inspection import Inspection
from conformance.validator.relations.top_level import names_in

# What core says of a name or a type that it does not know, and that an extension then accounts for.
_EXPLAINED = ("parameter.unknown", "analysis.type.enum")


class _Data(NamedTuple):
    site: Site
    at: str
    element: JsonObject


class _Lookup(NamedTuple):
    """For one array, the sites by the name or by the marker that shows them."""

    by_name: dict[str, list[tuple[str, Site]]]
    by_marker: dict[str, dict[str, list[tuple[str, Site]]]]


@cache
def _lookups() -> dict[str, _Lookup]:
    lookups: dict[str, _Lookup] = {}
    for draft in extension_drafts():
        for site in draft.extension.sites if draft.extension else ():
            lookup = lookups.setdefault(site.array, _Lookup({}, {}))
            table = lookup.by_marker.setdefault(site.marker[0], {}) if site.marker else lookup.by_name
            for key in site.marker[1] if site.marker else draft.objects[site.object].parameters:
                table.setdefault(key, []).append((draft.name, site))
    return lookups


def _find_data(document: JsonObject) -> dict[str, list[_Data]]:
    """By the name of the extension's draft."""
    found: dict[str, list[_Data]] = {}
    for array, (by_name, by_marker) in _lookups().items():
        elements = document.get(array) if array else [document]
        for index, element in enumerate(elements if type(elements) is list else ()):
            if type(element) is not dict:
                continue
            sites = [] if by_name.keys().isdisjoint(element) else [s for name in element for s in by_name.get(name, ())]
            for parameter, table in by_marker.items():
                if type(value := element.get(parameter)) is str and value in table:
                    sites += table[value]
            for name, site in dict.fromkeys(sites):
                found.setdefault(name, []).append(_Data(site, f"/{array}/{index}" if array else "", element))
    return found


def check_extensions(doc: Inspection, override: Draft | None) -> None:
    if "extensions" not in doc.draft.root.parameters:
        return
    found, declared = _find_data(doc.root), names_in(doc.root, "extensions")
    if not found and not declared:
        return
    drafts = [override if override and override.name == each.name else each for each in extension_drafts()]
    # A name such as `role` belongs to two extensions, and either token covers it.
    covered = {
        pointer
        for draft in drafts
        if draft.name in found and _extension(draft).token in declared.values()
        for pointer in _defined(draft, found[draft.name])
    }
    explained: set[str] = set()
    for draft in drafts:
        extension, data = _extension(draft), found.get(draft.name, [])
        is_listed = extension.token is None or extension.token in declared.values()
        if data and not is_listed:
            data = [each for each in data if each.site.marker or not covered.issuperset(_defined(draft, [each]))]
        if draft.syntax != doc.draft.syntax:
            _check_undefined(doc, extension, bool(data), declared)
        elif data or declared:
            explained.update(_defined(draft, data))
            _check_one(doc, draft, data, declared, is_listed)
    doc.findings = [each for each in doc.findings if each.rule not in _EXPLAINED or each.pointer not in explained]


def _extension(draft: Draft) -> Extension:
    assert draft.extension
    return draft.extension


def _defined(draft: Draft, data: list[_Data]) -> Iterator[str]:
    for site, at, element in data:
        yield from (f"{at}/{name}" for name in draft.objects[site.object].parameters if name in element)
        if site.marker:
            yield f"{at}/{site.marker[0]}"


def _check_undefined(doc: Inspection, extension: Extension, has_data: bool, declared: dict[int, str]) -> None:
    for index, name in declared.items():
        if name == extension.token:
            message = f"{name} has no defined form under {doc.draft.name}, so its data was not checked"
            doc.report("vcon.extensions.undefined", f"/extensions/{index}", message)
    if has_data and extension.unmistakable and not doc.extended:
        doc.report("vcon.extensions.required", "/extensions", f"add {quote(extension.token)} to extensions")


def _check_one(doc: Inspection, draft: Draft, data: list[_Data], declared: dict[int, str], is_listed: bool) -> None:
    extension, own = _extension(draft), Inspection(draft, doc.root)
    for site, at, element in data:
        compile_checks(draft, site.object)(own, at, element)
        if site.body and (body := _body(own, site.body, at, element)) is not None:
            own.memo["element"] = element
            compile_checks(draft, site.body)(own, f"{at}/body", body)
    if data and not is_listed:
        for finding in own.findings:
            finding.severity = "warning" if finding.severity == "error" else finding.severity
        own.report(f"{extension.prefix}.token.listed", "/extensions", f"add {quote(extension.token)} to extensions")
    if extension.token:
        _check_token(own, extension.prefix, extension.token, declared)
    doc.findings += own.findings


def _check_token(own: Inspection, prefix: str, token: str, declared: dict[int, str]) -> None:
    for index, name in declared.items():
        if name != token and _is_misspelling(name[:100], token):
            own.report(f"{prefix}.token.spelling", f"/extensions/{index}", f"did you mean {quote(token)}?")
    for index, name in names_in(own.root, "critical").items():
        if name == token:
            own.report(f"{prefix}.token.critical", f"/critical/{index}", "readers can ignore this extension; remove it")


@lru_cache(maxsize=1024)
def _is_misspelling(name: str, token: str) -> bool:
    return token.lower().startswith(f"{name.lower()}_") or closest(name, (token,)) is not None


def _body(own: Inspection, name: str, at: str, element: JsonObject) -> JsonObject | None:
    """The object to be checked, if there is one."""
    body = element.get("body")
    if body is None and element.get("url") is not None:
        own.report(
            f"{name}.external", f"{at}/url", "the extension asks for a body, and external content is not checked"
        )
        return None
    # Another encoding is for the rule on `encoding` to judge.
    if (body is None and own.redacted) or (body is not None and element.get("encoding") not in ("json", None)):
        return None
    if type(body) is str:
        try:
            body, _ = parse(body.encode())
        except (NotJson, LimitError):
            body = None
        if type(body) is dict:
            own.report(f"{name}.serialised", f"{at}/body", "write the object itself, not a string that holds it")
    if type(body) is dict:
        return body
    own.report(f"{name}.object", f"{at}/body", "the body must be a JSON object")
    return None

"""Checking the data of known extensions, each by its own draft."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from conformance.documents.bodies import json_body
from conformance.documents.findings import Finding, Fix
from conformance.documents.inspection import Inspection
from conformance.drafts.draft import Draft
from conformance.drafts.extension import DataSchema, Extension, Site
from conformance.drafts.model import SEVERITIES, JsonObject
from conformance.extensions.discovery import is_defined_for, judging_drafts, meant_by
from conformance.extensions.locating import ExtensionData, defined_pointers, find_data
from conformance.util.text import counted, quote
from conformance.validator.compiler import compile_checks
from conformance.validator.relations.top_level import names_in

# Core's rules on unknown names and types. Their findings are dropped where an extension defines the thing.
_EXPLAINED = frozenset(("parameter.unknown", "analysis.type.enum"))
# Core's rules that an extension can set aside, which it does only in a vCon that lists its token.
_OF_NEW_TYPES = {"dialog.type.enum": "type", "event.type.enum": "type", "dialog.mediatype.enum": "mediatype"}
_BODY_IN_STRING = "content.body.serialised"


def check_extensions(doc: Inspection, override: Draft | None) -> None:
    """Adds the extensions' findings to `doc`, and removes those of core's that an extension accounts for."""
    if "extensions" not in doc.draft.root.parameters:
        return
    found = find_data(doc.root, override or doc.draft)
    if not found and "extensions" not in doc.root and "critical" not in doc.root:
        return
    judges = judging_drafts(override or doc.draft)
    declared, critical = names_in(doc.root, "extensions"), names_in(doc.root, "critical")
    meant = {name: _meant_by(name[:100], judges) for name in (*declared.values(), *critical.values())}
    concerned = {*found, *meant.values()}
    explained: set[str] = set()
    set_aside: set[tuple[str, str]] = set()
    about_data: list[tuple[Finding, bool]] = []
    about_tokens: list[Finding] = []
    to_list: list[str] = []
    for registered in filter(concerned.__contains__, judges):
        draft = override if override and override.name == registered.name else registered
        extension, data, own = draft.extension, found.get(registered, []), Inspection(draft, doc.root)
        assert extension
        prefix, token = extension.prefix, extension.token
        is_listed = token is None or token in declared.values()
        lacks_token = not is_listed and any(each.site.telling for each in data)
        if not is_defined_for(draft, doc.draft):
            _check_undefined(doc, extension, lacks_token, declared)
            continue
        for each in data:
            if each.site.telling or (is_listed and not each.site.marker):
                explained.update(defined_pointers(draft, each))
            if is_listed and each.site.adds_type:
                set_aside.update((rule, f"{each.at}/{name}") for rule, name in _OF_NEW_TYPES.items())
            if is_listed and each.site.in_string:
                set_aside.add((_BODY_IN_STRING, f"{each.at}/body"))
        checked, own.findings = _check_data(own, data), []
        for finding in checked:
            about_data.append((finding, finding.rule in extension.supersedes))
        if lacks_token:
            _report_unlisted(own, data, checked, to_list)
        for index, name in declared.items():
            if name != token and meant[name] is registered:
                own.report(f"{prefix}.token.spelling", f"/extensions/{index}", f"did you mean {quote(token)}?")
        for index, name in critical.items():
            if name == token:
                message = "readers can ignore this extension; remove it"
                own.report(f"{prefix}.token.critical", f"/critical/{index}", message)
        about_tokens += own.findings
    of_core = doc.findings
    if explained:
        of_core = [each for each in of_core if each.rule not in _EXPLAINED or each.pointer not in explained]
    if set_aside:
        of_core = [each for each in of_core if (each.rule, each.pointer) not in set_aside]
    doc.findings = _merged(of_core, about_data) + about_tokens


def _report_unlisted(own: Inspection, data: list[ExtensionData], checked: list[Finding], to_list: list[str]) -> None:
    """Reports that `extensions` lacks a token, with the data that asks for it.

    `to_list` gathers the tokens that can be added without a new error, so that one fix never undoes another.
    """
    draft, (site, at, element) = own.draft, next(each for each in data if each.site.telling)
    assert draft.extension
    token, names = str(draft.extension.token), site.marker[:1] if site.marker else draft.objects[site.object].parameters
    place = next((f"{at}/{name}" for name in names if name in element), at)
    message = f"{place} belongs to an extension that is not listed; add {quote(token)} to extensions"
    if excused := sum(finding.severity != draft.rules[finding.rule].severity for finding in checked):
        message += f", which makes {counted(excused, 'finding')} on its data more severe"
    own.report(f"{draft.extension.prefix}.token.listed", "/extensions", message)
    if own.findings and not excused and type(declared := own.declared or []) is list:
        to_list.append(token)
        own.findings[-1].fix = Fix(put={"extensions": [*declared, *to_list]})


def check_element(
    core: Draft, at: str, found: dict[Draft, list[ExtensionData]], inspection_by: Callable[[Draft], Inspection]
) -> list[Finding]:
    """The extensions' findings on their data in one element, if that were at the pointer `at` of a document."""
    if not found or "extensions" not in core.root.parameters:
        return []
    return [
        finding
        for draft, data in found.items()
        if is_defined_for(draft, core)
        for finding in _check_data(inspection_by(draft), [each._replace(at=at) for each in data])
    ]


def _merged(of_core: list[Finding], of_extensions: list[tuple[Finding, bool]]) -> list[Finding]:
    """Keeps core's findings at a pointer that both name, unless the extension's is more severe or supersedes them."""
    if not of_extensions:
        return of_core
    named = {finding.pointer for finding, _ in of_extensions}
    if not (rivals := [finding for finding in of_core if finding.pointer in named]):
        return of_core + [finding for finding, _ in of_extensions]
    worst = dict.fromkeys(named, len(SEVERITIES))
    for finding in rivals:
        worst[finding.pointer] = min(SEVERITIES.index(finding.severity), worst[finding.pointer])
    kept = [
        finding
        for finding, supersedes in of_extensions
        if supersedes or SEVERITIES.index(finding.severity) < worst[finding.pointer]
    ]
    taken = {finding.pointer for finding in kept}
    return [finding for finding in of_core if finding.pointer not in taken] + kept


def _check_undefined(doc: Inspection, extension: Extension, lacks_token: bool, declared: dict[int, str]) -> None:
    for index, name in declared.items():
        if name == extension.token:
            message = f"{name} has no defined form under {doc.draft.name}, so its data was not checked"
            doc.report("vcon.extensions.undefined", f"/extensions/{index}", message)
    if lacks_token and extension.unmistakable:
        doc.report("vcon.extensions.required", "/extensions", f"add {quote(extension.token)} to extensions")


def _check_data(own: Inspection, data: list[ExtensionData]) -> list[Finding]:
    draft = own.draft
    assert draft.extension
    schemas = draft.extension.schemas
    for site, at, element in data:
        own.memo["element"] = element
        if schemas is not None:
            _apply(own, schemas[site].get("parameters"), at, element)
            if site.body and (body := _body(own, site, at, element)) is not None:
                _apply(own, schemas[site]["body"], f"{at}/body", body)
            continue
        compile_checks(draft, site.object)(own, at, element)
        if site.body and (body := _body(own, site, at, element)) is not None:
            compile_checks(draft, site.body)(own, f"{at}/body", body)
    return own.findings


def _apply(own: Inspection, schema: DataSchema | None, at: str, value: object) -> None:
    for rule, pointer, message in schema.objections(value, own.sizes) if schema else ():
        own.report(rule, at + pointer, message)


@lru_cache(maxsize=1024)
def _meant_by(name: str, judges: tuple[Draft, ...]) -> Draft | None:
    """The extension whose token this is, or nearly is."""
    by_token = {token: draft for draft in judges if draft.extension and (token := draft.extension.token)}
    token = meant_by(name, by_token)
    return by_token[token] if token else None


def _body(own: Inspection, site: Site, at: str, element: JsonObject) -> Any:
    """Checks how a JSON body is carried, and returns the object in it, if there is one."""
    encoding = element.get("encoding")
    if element.get("body") is None:
        if element.get("url") is not None:
            own.report(f"{site.body}.external", f"{at}/url", "the extension asks for a body, and this was not checked")
            return None
        if own.redacted or not site.inline_json:
            return None
    elif site.inline_json and encoding not in ("json", None):
        own.report(f"{site.body}.encoding", f"{at}/encoding", 'write "json", and the object itself as the body')
        return None
    body = json_body(element)
    # A schema that says anything but "object" of the body's type has a rule on that, and so can take an array.
    if type(body) is not dict and not (type(body) is list and f"{site.body}.type" in own.draft.rules):
        own.report(f"{site.body}.object", f"{at}/body", "the body must be a JSON object")
        return None
    if site.in_string and type(element["body"]) is not str:
        own.report(f"{site.body}.string", f"{at}/body", "write a string that holds the JSON text, not the value itself")
    elif encoding == "json" and type(element["body"]) is str:
        own.report(f"{site.body}.serialised", f"{at}/body", "write the object itself, not a string that holds it")
    return body

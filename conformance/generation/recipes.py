"""What kind of documents to make."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from conformance.drafts.draft import Draft
from conformance.drafts.extension import Site
from conformance.extensions.discovery import get_draft
from conformance.util.errors import SetupError
from conformance.util.text import quote

if TYPE_CHECKING:
    from conformance.vectors.schemas import Schema

FORMS = ("unsigned", "signed")


@dataclass(frozen=True, repr=False)
class Recipe:
    draft: Draft
    signed: bool = False
    # For the body of each attachment and analysis.
    bodies: "Schema | None" = None
    # Further parameters, by the name of the object that gets them.
    parameters: Mapping[str, "Schema"] = field(default_factory=dict)


def usable_sites(draft: Draft) -> list[Site]:
    """The extension's sites that can be generated: not those for misplaced data, or for content of unknown format."""
    sites = draft.extension.sites if draft.extension else ()
    if draft.extension and draft.extension.schemas is not None:
        return list(sites)
    return [site for site in sites if site.telling and (site.body or site.settle or not site.marker)]


def recipe_for(
    draft_name: str, form: str, bodies: "Schema | None" = None, parameters: Mapping[str, "Schema"] | None = None
) -> Recipe:
    """Raises SetupError for what cannot be made."""
    draft = get_draft(draft_name)
    if form.lower() not in FORMS:
        raise SetupError(f"the form is unsigned or signed, not {quote(form)}")
    if draft.extension:
        if bodies or parameters:
            raise SetupError("a schema goes with a revision of core, not with an extension")
        if not usable_sites(draft):
            raise SetupError(f"{draft.name} describes no data that could be generated")
    if parameters and "extensions" not in draft.root.parameters:
        raise SetupError(f"{draft.name} has no way to declare further parameters")
    checked = {}
    for name, schema in (parameters or {}).items():
        if not (owner := draft.objects.get(name.lower())):
            raise SetupError(f"{draft.name} has no object {quote(name)}; it has {', '.join(draft.objects)}")
        checked[owner.name] = schema.for_parameters_of(owner)
    return Recipe(draft, form.lower() == "signed", bodies, checked)

"""draft-ietf-vcon-cc-extension-02."""

from conformance.drafts.model import Array, Either, JsonObject, ObjectType, Parameter, Rule, Text, named
from conformance.extensions import Inspection, Maker, Site, define_extension, relation
from conformance.extensions.built_in.values import DRAFTS_AT, replace_present

_PARTY = ObjectType(
    "cc.party", "3.1", named(Parameter("role", "3.1.1", Text()), Parameter("contact_list", "3.1.2", Text()))
)
_DIALOG = ObjectType(
    "cc.dialog",
    "3.2",
    named(
        Parameter("campaign", "3.2.1", Text()),
        Parameter("interaction_type", "3.2.2", Text()),
        Parameter("interaction_id", "3.2.3", Text()),
        Parameter("skill", "3.2.4", Either((Text(), Array(Text())))),
    ),
)


@relation("cc.dialog", has="skill")
def skill_is_one_string(doc: Inspection, at: str, value: JsonObject, owner: ObjectType) -> None:
    if type(value["skill"]) is list and all(type(skill) is str for skill in value["skill"]):
        doc.report("cc.dialog.skill.array", f"{at}/skill", "write one string")


def _one_skill(maker: Maker, dialog: JsonObject) -> None:
    replace_present(dialog, skill=maker.make(Text(), "skill"))


DRAFT = define_extension(
    "cc-02",
    prefix="cc",
    token="CC",
    former_tokens=("cc",),
    formerly_core=True,
    section="3",
    url=f"{DRAFTS_AT}draft-ietf-vcon-cc-extension-02",
    outline={
        "2.2": "notation",
        "3": "token",
        **{owner.section: owner.name.removeprefix("cc.") for owner in (_PARTY, _DIALOG)},
        **{each.section: each.name for owner in (_PARTY, _DIALOG) for each in owner.parameters.values()},
    },
    sites=(Site("parties", "cc.party"), Site("dialog", "cc.dialog", settle=_one_skill)),
    objects=(_PARTY, _DIALOG),
    rules=(
        Rule(
            "cc.dialog.skill.array",
            "3.2.4",
            "warning",
            "`skill` should be one string.",
            "The draft's schema has an array of strings, and its text, which has priority, a string.",
        ),
    ),
    in_critical="warning",
)

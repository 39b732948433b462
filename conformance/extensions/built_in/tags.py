"""The "tags" attachment: a usage of several libraries that no draft defines."""

from conformance.drafts.model import JsonObject, ObjectType, Rule, Text
from conformance.extensions import Inspection, Maker, Site, define_extension, json_body, relation


@relation("tags.attachment")
def tags_have_the_usual_shape(doc: Inspection, at: str, value: JsonObject, owner: ObjectType) -> None:
    if value.get("body") is None:
        return
    tags = json_body(value)
    if type(tags) is not list:
        doc.report("tags.body.array", f"{at}/body", 'most libraries expect an array of "key:value" strings')
        return
    for index, tag in enumerate(tags):
        if type(tag) is not str or ":" not in tag:
            doc.report("tags.body.entry", f"{at}/body/{index}", 'most libraries expect a string like "key:value"')


def _add_tags(maker: Maker, attachment: JsonObject) -> None:
    attachment["body"] = [f"key{n}:{maker.make(Text(), 'tag')}" for n in range(maker.pick((1, 2, 3)))]


DRAFT = define_extension(
    "tags",
    prefix="tags",
    token=None,
    section="1",
    url="https://github.com/vcon-dev/vcon-lib",
    outline={"1": "tags (a convention, not a standard)"},
    sites=(Site("attachments", "tags.attachment", ("purpose", ("tags",)), settle=_add_tags),),
    objects=(ObjectType("tags.attachment", "1", {}),),
    rules=(
        Rule("tags.body.array", "1", "note", "By convention, and by no standard, the body is an array."),
        Rule("tags.body.entry", "1", "note", 'By convention, and by no standard, each tag is a "key:value" string.'),
    ),
    binding=False,
)

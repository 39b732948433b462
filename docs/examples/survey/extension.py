"""An extension in Python: a survey in an attachment, whose lowest score should come with a comment."""

from pathlib import Path

from conformance.extensions import (
    REQUIRED,
    Number,
    ObjectType,
    Parameter,
    Rule,
    Site,
    Text,
    define_extension,
    named,
    relation,
)

BODY = ObjectType(
    "survey.body",
    "3",
    named(
        Parameter("score", "3", Number((1, 5)), REQUIRED),
        Parameter("comment", "3", Text()),
    ),
)


@relation("survey.body", has="score", lacks="comment")
def low_score_is_explained(doc, at, value, owner):
    if value["score"] == 1:
        doc.report("survey.body.comment.expected", f"{at}/comment", "say what went wrong")


DRAFT = define_extension(
    "survey-00",
    prefix="survey",
    token="survey",
    section="1",
    url="https://example.com/draft-survey-00",
    outline={"1": "token", "2": "attachment", "3": "body"},
    sites=[Site("attachments", "survey.attachment", ("purpose", ("survey",)), body="survey.body")],
    objects=[ObjectType("survey.attachment", "2", {}), BODY],
    rules=[Rule("survey.body.comment.expected", "3", "warning", "The lowest score should have a comment.")],
    vectors=Path(__file__).with_name("vectors"),
)

import gc
import json
import weakref

import pytest

import conformance
from conformance.diagnosis import shrinking
from conformance.generation.recipes import recipe_for
from conformance.generation.sets import numbered
from conformance.results.merging import Part, merge
from conformance.results.reading import read_run
from conformance.results.summary import summarise
from conformance.runner.examiner import Examiner
from conformance.runner.plan import Plan
from conformance.runner.run import execute
from conformance.vectors.selection import Selection
from conformance.vectors.sets import golden_set
from tests.miniatures import target
from tests.runner.test_fuzz import has, refusing, three_features


def golden_run(out, condition, shard=None, folders=()):
    calls, roundtrip = [], refusing(condition)

    def counted(data):
        calls.append(data)
        return roundtrip(data)

    selection = Selection(vectors=("base.*", "conversation.*", "party.*", "own.*")[: 3 + bool(folders)], shard=shard)
    plan = Plan([target(roundtrip=counted)], selection=selection, vector_folders=folders)
    _, (view,) = execute(plan, out)
    return view.run, view.gaps, len(calls)


def in_a_conversation(document):
    return "subject" in document and has(document, "dialog", "message_id")


def test_a_refused_conversation_is_narrowed_to_a_small_document_and_its_twin(tmp_path):
    run, (gap,), _ = golden_run(tmp_path, in_a_conversation)

    small = run.inputs[gap.draft, gap.vectors[0]]
    assert (gap.section, gap.message) == ("4.3.16", "refuses dialog.message_id together with subject (§4.1.7)")
    assert len(small.data) < 400 and not conformance.validate(small.data).findings
    assert not in_a_conversation(json.loads(run.inputs[gap.draft, small.vector.twin].data))
    assert "conversation." in gap.command and "~narrowed" not in gap.command
    assert summarise(read_run(tmp_path)).implementations[0].gaps == [gap]


def test_shards_give_the_same_gaps(tmp_path):
    def condition(document):
        return in_a_conversation(document) or has(document, "parties", "did")

    _, gaps, _ = golden_run(tmp_path / "whole", condition)
    parts = [Part(str(n), golden_run(tmp_path / str(n), condition, (n, 2))[0]) for n in (1, 2)]

    assert len(gaps) == 2 and summarise(merge(parts)).implementations[0].gaps == gaps


def test_a_refusal_that_a_feature_explains_takes_no_further_call(tmp_path):
    run, (gap,), calls = golden_run(tmp_path, lambda document: has(document, "parties", "mailto"))

    assert any(vector.startswith("conversation.") for vector in gap.vectors)
    assert calls == sum(result.outcome is not None for result in run.results)


def test_a_document_of_ones_own_is_narrowed(tmp_path, write):
    specimens = (numbered(recipe_for("core-04", "unsigned"), 0, number) for number in range(100))
    own = write("own/call.vcon", next(each.data for each in specimens if three_features(each.document)))

    run, gaps, _ = golden_run(tmp_path / "out", three_features, folders=[own.parent])

    (gap,) = gaps
    assert all(name in gap.message for name in ("party.did", "dialog.filename", "analysis.product"))
    assert len(run.inputs[gap.draft, gap.vectors[0]].data) < 600


@pytest.mark.parametrize(
    ("condition", "dialogs_left", "most_dialogs_checked"),
    [
        (in_a_conversation, 1, 10_000),
        (lambda document: len(document.get("dialog") or ()) >= 300, 400, 25_000),
    ],
)
def test_the_work_on_a_large_document_is_bounded(
    tmp_path, write, monkeypatch, condition, dialogs_left, most_dialogs_checked
):
    document = json.loads(golden_set("core-04").data["base.text"]) | {"subject": "Long"}
    document["dialog"] = [document["dialog"][0] | {"body": f"Line {number}"} for number in range(400)]
    document["dialog"][250]["message_id"] = "one"
    own = write("own/call.vcon", json.dumps(document).encode())
    checked, edited = [], shrinking.edited
    monkeypatch.setattr(shrinking, "edited", lambda each, edit: checked.append(each) or edited(each, edit))
    monkeypatch.setattr(shrinking, "_MOST_EDITS", 1000)
    plan = Plan(
        [target(roundtrip=refusing(condition))], selection=Selection(vectors=("own.*",)), vector_folders=[own.parent]
    )

    _, (view,) = execute(plan, tmp_path / "out")

    sizes = [len(json.loads(each.data).get("dialog", ())) for each in view.run.inputs.values() if each.vector.is_own]
    assert min(filter(None, sizes)) == dialogs_left and sum(sizes) < 500
    assert sum(len(each.document.get("dialog", ())) for each in checked) < most_dialogs_checked


def with_transcript(document, body):
    analysis = {"type": "transcript", "vendor": "A", "mediatype": "application/json", "encoding": "json", "body": body}
    return document | {"analysis": [analysis]}


def with_dialogs(document, count, **members):
    return document | {"dialog": [document["dialog"][0] | members] * count}


SEGMENTS = [{"start": number, "text": f"Line {number}", "speaker": ""} for number in range(1500)]
EVENTS = [{"party": 0, "event": "join", "time": "2025-03-04T10:00:00Z"}] * 1000
THE_DOCUMENT = "refuses valid input: The document call.vcon"


@pytest.mark.parametrize(
    ("enlarged", "title"),
    [
        (lambda each: with_dialogs(each, 1, body="\U0001f600 " + "word " * 14_000), "refuses a value of dialog.body"),
        (lambda each: with_transcript(each, {"segments": SEGMENTS}), "refuses a value of analysis.body"),
        (lambda each: with_dialogs(each, 40, body="word " * 350), THE_DOCUMENT),
        (lambda each: with_dialogs(each, 1, party_history=EVENTS), THE_DOCUMENT),
    ],
    ids=["one long body", "many segments", "long dialogs", "many events"],
)
def test_a_refusal_for_size_blames_no_bystander_and_takes_bounded_work(tmp_path, write, enlarged, title):
    document = enlarged(json.loads(golden_set("core-04").data["base.text"]))
    own, sizes = write("own/call.vcon", json.dumps(document).encode()), []

    def roundtrip(data):
        sizes.append(len(data))
        if len(data) > 40_000:
            raise ValueError("no")
        return data

    plan = Plan([target(roundtrip=roundtrip)], selection=Selection(vectors=("own.*",)), vector_folders=[own.parent])
    _, (view,) = execute(plan, tmp_path / "out")

    assert [gap.message for gap in view.gaps] == [title]
    assert sum(sizes) < 20_000_000
    assert sum(each.vector.is_own for each in view.run.inputs.values()) < 30


def test_a_word_in_a_large_transcript_is_found_in_few_calls(tmp_path, write):
    segments = [*SEGMENTS[:1000], {"text": "unwelcome"}, *SEGMENTS[1000:]]
    document = with_transcript(json.loads(golden_set("core-04").data["base.text"]), {"segments": segments})
    own, sent = write("own/call.vcon", json.dumps(document).encode()), []
    roundtrip = refusing(lambda each: sent.append(json.dumps(each)) or "unwelcome" in sent[-1])

    plan = Plan([target(roundtrip=roundtrip)], selection=Selection(vectors=("own.*",)), vector_folders=[own.parent])
    _, (view,) = execute(plan, tmp_path / "out")

    assert [gap.message for gap in view.gaps] == ["refuses a value of analysis.body"]
    assert min(len(each) for each in sent if "unwelcome" in each) < 400
    assert sum(len(each) > 20_000 for each in sent) < 40


def test_a_tried_document_is_let_go_without_a_collection_of_garbage(tmp_path, monkeypatch):
    examiners, results = [], Examiner.results
    monkeypatch.setattr(Examiner, "results", lambda one, each: examiners.append(weakref.ref(one)) or results(one, each))
    gc.disable()
    try:
        golden_run(tmp_path, in_a_conversation)
        assert len(examiners) > 20 and sum(each() is not None for each in examiners) < 5
    finally:
        gc.enable()

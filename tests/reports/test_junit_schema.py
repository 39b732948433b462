"""JUnit against the schema of Jenkins's xUnit plug-in, of which pytest's source distribution has a copy."""

from dataclasses import replace

import pytest

from conformance.reports.ci import junit
from conformance.results.gating.baseline import Baseline
from conformance.results.gating.gate import gate
from conformance.results.gating.updating import updated
from conformance.results.log import Footer
from conformance.results.view import views_of
from tests.packaging.environments import uv
from tests.reports.test_gate_reports import run
from tests.stored_runs import hostile


@pytest.mark.field
def test_jenkins_takes_it(tmp_path):
    from xmlschema import XMLSchema

    places = "--target", tmp_path / "unused", "--cache-dir", tmp_path / "cache"
    uv("pip", "install", "--no-deps", "--no-binary", "pytest", *places, "pytest==8.4.2")
    schema = XMLSchema(next(tmp_path.glob("cache/**/junit-10.xsd")))
    views = views_of([replace(run("loses name", "loses subject"), footer=Footer(0, 12345.6789)), hostile()])
    for outcome in (None, gate(updated(Baseline(), views_of([run("loses name")])), views)):
        page = junit.render(views, outcome)
        schema.validate(page)
        assert "<failure" in page and "<skipped" in page and 'time="12345.679"' in page
    assert not schema.is_valid(page.replace("<testsuites ", '<testsuites skipped="0" '))

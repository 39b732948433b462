"""How `validate` shares files out among its workers."""

import pytest

from conformance.cli import batches
from conformance.util.limits import MIB


@pytest.mark.parametrize(("count", "least"), [(2, 1), (30, 1), (5000, 11)])
def test_batches_keep_the_order_and_end_small(count, least):
    files = list(map(str, range(count)))
    made = list(batches._batches(iter(files), 2, least))
    sizes = list(map(len, made))
    assert [file for batch in made for file in batch] == files
    assert sizes == sorted(sizes, reverse=True) and sizes[0] <= 200 and sizes[-2] == least


@pytest.mark.parametrize(
    ("megabytes", "workers"), [([1] * 11, None), ([1] * 12, 8), ([7, 7], 2), ([13], None), ([1] * 12 + [17], None)]
)
def test_a_few_files_get_workers_by_their_size(monkeypatch, tmp_path, megabytes, workers):
    files = [tmp_path / f"{number}.vcon" for number in range(len(megabytes))]
    for file, size in zip(files, megabytes, strict=True):
        with file.open("wb") as stream:
            stream.truncate(size * MIB)
    monkeypatch.setattr(batches, "_streamed", lambda *_: None)
    monkeypatch.setattr(batches, "_spread", lambda *arguments: arguments[-1])
    assert batches.validate_all(map(str, files), {}, batches.Rendering(bytes), 8) == workers

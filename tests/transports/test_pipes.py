"""Deadlines on a child's pipes, by polling and, as on Windows, by threads."""

import os

import pytest

from conformance.transports import pipes


@pytest.fixture(params=sorted({pipes._CAN_POLL, False}), ids=lambda can_poll: "poll" if can_poll else "threads")
def connected(request, monkeypatch):
    """Our pipes, and the child's input and output."""
    monkeypatch.setattr(pipes, "_CAN_POLL", request.param)
    ends = [open(end, mode, 0) for _ in range(2) for end, mode in zip(os.pipe(), ("rb", "wb"), strict=True)]  # noqa: SIM115
    its_input, our_output, our_input, its_output = ends
    yield pipes.Pipes(our_output, our_input), its_input, its_output
    for end in (its_input, its_output, our_output, our_input):
        end.close()


def test_lines_travel_both_ways_until_the_end(connected):
    ours, its_input, its_output = connected
    ours.send(b"question\n", timeout=30)
    its_output.write(b"one\ntwo")
    its_output.close()

    assert its_input.readline() == b"question\n"
    assert [ours.readline() for _ in range(3)] == [b"one\n", b"two", b""]


def test_a_full_pipe_times_out(connected):
    with pytest.raises(TimeoutError):
        connected[0].send(bytes(10_000_000), timeout=0.05)


def test_half_a_line_times_out(connected):
    ours, _, its_output = connected
    its_output.write(b"half")
    with pytest.raises(TimeoutError):
        ours.send(b"question\n", timeout=0.05)
        ours.readline()


def test_a_child_that_has_stopped_reading_is_still_heard(connected):
    ours, its_input, its_output = connected
    its_input.close()
    its_output.write(b"last words\n")
    ours.send(b"question\n", timeout=30)

    assert ours.readline() == b"last words\n"

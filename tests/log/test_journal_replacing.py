"""A journal that takes the place of a ticket's file."""

import os

import pytest

from net.log import journal
from net.log.journal import Journal


@pytest.mark.parametrize("crash_at", range(4))
def test_a_crash_at_any_step_leaves_one_file_that_holds_the_ticket(tmp_path, monkeypatch, crash_at):
    ticket = Journal(tmp_path / "a.seat")
    ticket.create([b"ticket"])
    new, steps = Journal(tmp_path / "b.journal"), iter(range(10))

    def unless_crashed(step):
        def attempt(*arguments):
            if next(steps) == crash_at:
                raise KeyboardInterrupt
            return step(*arguments)

        return attempt

    monkeypatch.setattr(os, "replace", unless_crashed(os.replace))
    monkeypatch.setattr(journal, "sync_name", unless_crashed(journal.sync_name))
    try:
        new.replace(ticket, [b"ticket", b"first entry"])
        new.append([b"more"], sync=False)
    except KeyboardInterrupt:
        ticket.close()
    new.close()
    (left,) = [*tmp_path.glob("*.seat"), *tmp_path.glob("*.journal")]
    reopened = Journal(left)
    assert reopened.load() == [b"ticket", b"first entry", b"more"][: max(crash_at, 1) + (crash_at == 1)]
    assert left.suffix == (".seat" if crash_at < 2 else ".journal")
    reopened.close()

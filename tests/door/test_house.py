"""The limits that the door puts on guests' folders."""

import asyncio
import os
import time

import pytest

from sixes_tui.door import homes
from sixes_tui.door import house as house_module
from sixes_tui.door.house import Guess, House, NoRoom

DAY = 24 * 3600


@pytest.fixture
def house(tmp_path):
    return House(tmp_path, table="127.0.0.1:1", bind=None, password="seña")


def put(home, name, size=1, age=0):
    path = home / "games" / name
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(bytes(size))
    os.utime(path, (time.time() - age,) * 2)


def came_and_went(house, name):
    home = house.homes.of("test", name.encode())
    house.enter(home)
    house.leave(home)
    return home


def test_the_password_is_asked_once_and_in_any_composition(house):
    home = house.homes.of("test", b"ana")
    assert house.needs_password(home)
    assert [house.try_password(typed, "::1") for typed in ("sena", "sen\u0303a")] == [
        Guess.WRONG,
        Guess.RIGHT,
    ]
    assert not house.needs_password(came_and_went(house, "ana"))


def test_strangers_push_out_each_other_and_nobody_who_plays(house, monkeypatch):
    monkeypatch.setattr(homes, "MAX_HOMES", 5)
    regular, seated, present = (came_and_went(house, name) for name in ("regular", "seated", "present"))
    put(regular, "a.summary", age=9 * DAY)
    put(seated, "b.journal")
    house.enter(present)
    strangers = [came_and_went(house, f"stranger {number}") for number in range(20)]
    assert len(house.homes.all()) == 5 and {regular, seated, present, strangers[-1]} < set(house.homes.all())
    assert house.needs_password(strangers[0])


def test_with_every_home_in_a_game_only_those_who_have_one_get_in(house, monkeypatch):
    monkeypatch.setattr(homes, "MAX_HOMES", 2)
    for name in ("ana", "bea"):
        put(came_and_went(house, name), "a.journal")
    with pytest.raises(NoRoom):
        came_and_went(house, "cy")
    put(came_and_went(house, "ana"), "a.journal", age=2 * DAY)
    assert set(house.homes.all()) > {came_and_went(house, "bea")} and came_and_went(house, "cy").is_dir()
    assert not house.homes.of("test", b"ana").exists()


def test_a_door_that_stays_open_trims_and_expires_homes(house, monkeypatch):
    monkeypatch.setattr(homes, "MAX_HOME_BYTES", 250)
    monkeypatch.setattr(house_module, "TIDY_EVERY", 0)
    gone, here = came_and_went(house, "gone"), came_and_went(house, "here")
    house.enter(here)
    for age, game in enumerate("abcd"):
        put(here, f"{game}.sixes", 90, age)
        put(here, f"{game}.summary", 10, age)
    put(here, "e.journal", 500, 10)
    put(here, "f.journal", 500, 20)
    for home in (gone, here):
        os.utime(home, (time.time() - 31 * DAY,) * 2)

    async def tidy_once():
        task = asyncio.create_task(house.keep_tidy())
        while gone.exists():
            await asyncio.sleep(0)
        task.cancel()

    asyncio.run(tidy_once())
    kept = sorted(path.name for path in (here / "games").iterdir())
    assert kept == ["a.sixes", "a.summary", "b.sixes", "b.summary", "e.journal"]

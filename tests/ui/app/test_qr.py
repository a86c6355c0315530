"""A picture of the lobby holds a QR code that a camera can read."""

import subprocess
import sys
from dataclasses import replace

import pytest
from rich.color import ColorSystem

from sixes_tui.ui.look import Look
from tests.support.namespaces import require, tool
from tests.support.pictures import save_picture
from tests.support.scenes import WEB, Story, game_over, lobby, room, table
from tests.support.screens import run_async

STORY = Story()
IPV6 = "http://[2001:db8:85a3:1234:5678:8a2e:370:7334]:6641/"


@pytest.fixture
def scan(tmp_path):
    require(tool("zbarimg") and tool("rsvg-convert"), "zbarimg and rsvg-convert")

    def read(person):
        with person.app._context():
            save_picture(person.strips, tmp_path / "screen.png")
        command = ["zbarimg", "--quiet", "--raw", "--nodbus", tmp_path / "screen.png"]
        return subprocess.run(command, capture_output=True, text=True, check=False).stdout.strip()

    return read


@pytest.mark.parametrize(
    "how",
    [
        {"theme": "dark"},
        {"theme": "light", "language": "es"},
        {"colours": ColorSystem.STANDARD},
        {"look": Look(colour=False)},
    ],
    ids=["dark", "light", "sixteen colours", "no colour"],
)
@run_async
async def test_the_lobby_at_80x24_decodes_to_the_address(scan, how):
    async with table(replace(lobby(STORY), web=WEB), **how) as (person, _client):
        assert scan(person) == WEB and WEB in person.text
        assert "• Carmen" in person.text and "↓" not in person.text


@run_async
async def test_the_code_follows_the_door_and_the_window_and_comes_back_between_games(scan):
    async with table(lobby(STORY)) as (person, _client):
        assert scan(person) == ""
        await person.tell(replace(lobby(STORY), web=IPV6))
        assert scan(person) == IPV6
        await person.tell(game_over(STORY, room(STORY, web=WEB)))
        await person.press("l")
        await person.resize(220, 60)
        assert scan(person) == WEB


@pytest.mark.parametrize(("size", "look"), [((45, 30), Look()), ((80, 32), Look(ascii=True))])
@run_async
async def test_w_shows_a_code_that_has_no_room_beside_the_lobby(scan, size, look):
    async with table(replace(lobby(STORY), web=WEB), size=size, look=look) as (person, _client):
        await person.press("w")
        assert scan(person) == WEB
        await person.resize(40, 12)
        assert "needs a larger window" in person.text and WEB in person.text


def test_the_table_does_not_load_segno_until_it_draws_a_code():
    program = "import sys, sixes_tui.ui.app.table.screen; sys.exit('segno' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0

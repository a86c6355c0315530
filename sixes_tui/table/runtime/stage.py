"""What a peer needs of the stage that it is at: hosting a lobby, joining one, or a live game."""

from typing import Protocol

from net.log.entries import Signed
from net.session.chain import Chain
from net.session.contents import Found
from sixes_tui.table.api.intents import Intent
from sixes_tui.table.api.views import View
from sixes_tui.table.lobby.messages import Outbox, PeerMessage
from sixes_tui.table.state.game_state import GameState


class PeerStage(Protocol):
    """A stage ends when `to_found` or `consider` gives a new game. Any method may raise `Failure`."""

    @property
    def wake_at(self) -> float: ...

    @property
    def seated(self) -> frozenset[bytes]:
        """The keys that are known to have a seat."""

    @property
    def game_id(self) -> bytes | None: ...

    @property
    def next_nonce(self) -> bytes | None:
        """What we have pledged for the next game, if that is not the nonce in our ticket."""

    def view(self, now: float) -> View: ...

    def to_found(self, now: float) -> tuple[Found, list[bytes]] | None:
        """When it is time for us to start a game: its first entry's content, and the watchers' keys."""

    def consider(self, key: bytes, first: Signed) -> Chain[GameState] | None:
        """Someone has sent an entry of another game. Returns that game if we sit down at it."""

    def link_up(self, key: bytes, address: str | None, now: float) -> None:
        """`address` is given if we dialled."""

    def link_down(self, key: bytes) -> None: ...

    def receive(self, key: bytes, message: PeerMessage, now: float) -> None:
        """A message that is not for this stage is ignored, and so is such an intent."""

    def intend(self, intent: Intent, now: float) -> None: ...

    def set_addresses(self, addresses: tuple[str, ...]) -> None:
        """Where we can be reached from now on."""

    def step(self, now: float) -> None: ...

    def leave(self) -> None: ...

    def take_outbox(self) -> Outbox: ...

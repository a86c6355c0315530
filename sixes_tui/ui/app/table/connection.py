"""A screen's hold on its client: opening it, asking for a password if need be, and letting it go."""

import threading
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from sixes_tui.table.api.client import Client, Player, Update
from sixes_tui.table.api.failures import Failure, Trouble
from sixes_tui.table.api.intents import Intent, SetOnlyCard
from sixes_tui.ui.app.kit.page import Page
from sixes_tui.ui.app.kit.shell import hand_over
from sixes_tui.ui.app.table import questions


class Connection:
    """`take` gets each update on the screen's thread. A failure closes the page instead."""

    def __init__(
        self, page: Page, open_table: Callable[[Player], Client], take: Callable[[Update], None]
    ) -> None:
        self._page, self._open_table, self._take = page, open_table, take
        self._client: Client | None = None
        self._ended = False

    def open(self, player: Player) -> None:
        self._shell = shell = self._page.shell
        self._player = player

        def work() -> Client:
            client = self._open_table(player)
            shell.clients.add(client)
            return client

        # The app hears the outcome, because the page may be gone by then and the client must still be closed.
        shell.background(shell, work, self._opened)

    def send(self, intent: Intent) -> None:
        if self._client is not None:
            self._client.send(intent)

    def leave(self) -> None:
        self._ended = True
        self._release(leaving=True)

    def _opened(self, outcome: Client | Failure) -> None:
        if isinstance(outcome, Failure):
            self._failed(outcome)
            return
        self._client = outcome
        if self._ended:
            self._release(leaving=False)
        else:
            outcome.start(partial(hand_over, self._page, self._updated, outcome))
            if self._shell.settings.only_card:
                outcome.send(SetOnlyCard(on=True))

    def _updated(self, client: Client, update: Update) -> None:
        if client is not self._client:
            return
        if isinstance(update.view, Failure):
            self._failed(update.view)
        else:
            self._take(update)

    def _failed(self, failure: Failure) -> None:
        self._release(leaving=False)
        page = self._page
        if self._ended:
            return
        if failure.trouble in (Trouble.PASSWORD_NEEDED, Trouble.WRONG_PASSWORD):
            cancel = partial(page.fail, failure) if page.is_first else page.close
            page.app.push_screen(questions.password(failure, self._try_password, cancel))
        else:
            self._ended = True
            page.fail(failure)

    def _try_password(self, password: str) -> None:
        self.open(replace(self._player, password=password or None))

    def _release(self, *, leaving: bool) -> None:
        client, self._client, shell = self._client, None, self._shell
        if client is None:
            return
        shell.clients.discard(client)

        def close() -> None:
            client.close(leaving=leaving)
            hand_over(shell, shell.run_action, "games_changed")

        # Not a daemon: the others must hear that we left, even if the app ends at once.
        threading.Thread(target=close).start()

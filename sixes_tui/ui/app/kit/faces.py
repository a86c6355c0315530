"""Draws playing cards, from a few letters in a line to a full face with its pips."""

from collections.abc import Iterable
from dataclasses import dataclass

from textual.geometry import Region

from sixes_tui.rules import Card
from sixes_tui.ui.app.kit.canvas import THICK, THIN, Canvas
from sixes_tui.ui.app.kit.shell import Shell
from sixes_tui.ui.app.kit.text import Line, Span, width
from sixes_tui.ui.words import rank_face, suit_symbol
from sixes_tui.ui.words.cards import rank_name

# Five rows of three places each.
_PIPS = {
    2: "010 000 000 000 010",
    3: "010 000 010 000 010",
    4: "101 000 000 000 101",
    5: "101 000 010 000 101",
    6: "101 000 101 000 101",
    7: "101 010 101 000 101",
    8: "101 010 101 010 101",
    9: "101 101 010 101 101",
}
# A star stands for the suit.
_COURT = {
    10: (" ,-. ", "(' ')", " /*\\ "),
    11: (" .^. ", "(' ')", " /*\\ "),
    12: (" vVv ", "(' ')", " /*\\ "),
}
_HORSE = (" /\\_ ", "( ' \\", " )*(`")
_ACES = {
    "french": (
        ("  ^  ", " / \\ ", "< * >", " \\ / ", "  v  "),
        (" _ _ ", "( ' )", " \\*/ ", "  '  ", ""),
        ("  ^  ", " / \\ ", "( * )", " `┬' ", " ─┴─ "),
        (" ╭─╮ ", "╭╯ ╰╮", "│ * │", "╰─┬─╯", " ─┴─ "),
    ),
    "spanish": (
        ("", "╭───╮", "│ * │", "╰───╯", ""),
        ("┬───┬", "│ * │", "╰─┬─╯", "  │  ", " ─┴─ "),
        ("  ^  ", "  ║  ", "  ║  ", "══╬══", "  o  "),
        (" ╭─╮ ", " │ ├ ", " ┤ │ ", " ╰┬╯ ", "  │  "),
    ),
}


@dataclass(frozen=True)
class Faces:
    """A `tone` is the role of the card's paper: card, lit or dim."""

    deck: str
    ascii: bool

    @classmethod
    def of(cls, shell: Shell) -> "Faces":
        return cls(shell.settings.deck, shell.look.ascii)

    def role(self, card: Card, tone: str = "card") -> str:
        return f"{tone} {self.deck}{card.suit:d}"

    def label(self, card: Card) -> str:
        return self.rank(card) + self.symbol(card)

    def symbol(self, card: Card) -> str:
        symbol = suit_symbol(card.suit, self.deck, self.ascii)
        # Beside a number, a capital O or B would read as one more digit.
        return symbol.lower() if self.ascii and self.deck == "spanish" else symbol

    def rank(self, card: Card) -> str:
        return rank_face(card.rank, self.deck)

    def token(self, card: Card, tone: str = "card") -> Span:
        return self.label(card), self.role(card, tone)

    def mention(self, card: Card) -> Span:
        return self.label(card), f"{self.deck}-text{card.suit:d} strong"

    def tokens(self, cards: Iterable[Card], lit: Iterable[Card] = ()) -> Line:
        bright = set(lit)
        spans = [
            s for c in sorted(cards) for s in (self.token(c, "lit" if c in bright else "card"), (" ", ""))
        ]
        return spans[:-1]

    def edge(self, card: Card, across: int, *, top: bool) -> str:
        """The top or bottom of a card that lies under another, with its index."""
        index = f"{self.rank(card)} {self.symbol(card)}" if across >= 7 else self.label(card)
        if across >= 9:
            index = f" {index} "
        left, right = "╭╮" if top else "╰╯"
        spare = across - 2 - len(index)
        line = " " if self.ascii else "─"  # A hyphen before the rank would read as a minus.
        return left + line * (spare // 2) + index + line * (spare - spare // 2) + right

    def draw(
        self,
        canvas: Canvas,
        card: Card,
        place: Region,
        tone: str = "card",
        *,
        thick: bool = False,
        covered: bool = False,
    ) -> None:
        """A `covered` card has no lower index, half of which would read as another card."""
        x, y, across, down = place
        role = self.role(card, tone)
        bold = f"{role} strong"
        canvas.box(place, role, THICK if thick else THIN)
        label, symbol, middle = self.label(card), self.symbol(card), x + across // 2
        if self.deck == "spanish" and not thick and not self.ascii and across >= 7:
            # A Spanish card tells its suit by the breaks in its frame: none, one, two or three.
            for shift in ((), (0,), (-1, 1), (-2, 0, 2))[card.suit]:
                canvas.put(middle + shift, y, "╴" if across < 9 else " ", role)
                canvas.put(middle + shift, y + down - 1, "╴" if across < 9 else " ", role)
        if down < 4:
            canvas.put(middle - 1, y + 1, label if across < 7 else f"{self.rank(card)} {symbol}", bold)
            return
        canvas.put(x + 1, y + 1, label, bold)
        if not covered:
            canvas.put(x + across - 1 - width(label), y + down - 2, label, bold)
        if down >= 9:
            for row, text in enumerate(self._figure(card), y + 2):
                canvas.put(middle - len(text) // 2, row, text.replace("*", symbol), role)
        elif down >= 5:
            canvas.put(middle, y + down // 2, symbol, role)

    def _figure(self, card: Card) -> Iterable[str]:
        if card.rank == 1:
            return _ACES[self.deck][card.suit]
        if card.rank in _PIPS:
            return [" ".join(row).replace("0", " ").replace("1", "*") for row in _PIPS[card.rank].split()]
        figure = _HORSE if (self.deck, card.rank) == ("spanish", 11) else _COURT[card.rank]
        return ["", *figure, rank_name(card.rank, self.deck)]

"""A runner who plays its bots' cards as it likes."""


class Steerer:
    """Sits in a simulated node as its liar, and has each of its bots avoid the card that it should play."""

    def __init__(self):
        self.strays = 0

    def corrupt(self, world, node):
        turns = node.live and node.live.turns
        if not turns or "_choose" in vars(turns):
            return
        choose = turns._choose

        def stray(state, view):
            card = choose(state, view)
            if view.seat == node.live.seat or len(view.legal) < 2:
                return card
            self.strays += 1
            return next(other for other in view.legal if other != card)

        turns._choose = stray

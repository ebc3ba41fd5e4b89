"""A Spades player with rules of thumb. It counts sure tricks, wins cheaply, and minds nils."""

from typing import NamedTuple

import chimera_rules as cr
from benchmarks.bots.duels import Table
from chimera_rules.analysis import Bot

SPADES = Table("spades")
_RANKS = "23456789TJQKA"
_ACE, _KING, _QUEEN, _JACK = 12, 11, 10, 9


class Card(NamedTuple):
    """They sort from the cheapest to the dearest."""

    is_spade: bool
    rank: int
    suit: str

    @classmethod
    def named(cls, name: str) -> "Card":
        return cls(name[1] == "S", _RANKS.index(name[0]), name[1])

    def beats(self, other: "Card") -> bool:
        return self.rank > other.rank if self.suit == other.suit else self.is_spade


def rules_of_thumb(table: Table, seed: int) -> Bot:
    return _move


def _move(game: cr.Game) -> str:
    me, view = game.actor, game.view(game.actor).to_dict()
    hand = [Card.named(card["name"]) for card in view["zones"][f"hand[{me}]"]]
    bids = [view["vars"][f"bid[{(me + n) % 4}]"] for n in range(4)]
    legal = game.legal_actions()
    if legal[0].name == "bid":
        return f"bid {min(_bid(hand, bids[2]), legal[-1].args[0])}"
    moves = {Card.named(move.args[0]): move for move in legal}
    won = [view["vars"][f"tricks_won[{(me + n) % 4}]"] for n in range(4)]
    trick = [Card.named(card["name"]) for card in view["zones"]["trick"]]
    gone = {Card.named(move.args[0]) for move in game.history if move.name == "play"}
    out = {Card.named(rank + suit) for rank in _RANKS for suit in "CDHS"} - gone - set(hand)
    return moves[_card(sorted(moves), trick, out, bids, won)]


def _bid(hand: list[Card], partners: int | None) -> int:
    suits = {suit: sorted(card.rank for card in hand if card.suit == suit) for suit in "CDHS"}
    spades, tricks = suits.pop("S"), 0.0
    honours = sum(rank in spades and len(spades) > _ACE - rank for rank in (_ACE, _KING, _QUEEN))
    long = max(0, len(spades) - 3)
    for ranks in suits.values():
        tricks += _ACE in ranks
        tricks += (_KING in ranks and 2 <= len(ranks) <= 5) * (1 if _ACE in ranks else 0.75)
        tricks += (_QUEEN in ranks and 3 <= len(ranks) <= 4) * 0.3
    ruffs = sum({0: 1.5, 1: 1, 2: 0.4}.get(len(ranks), 0) for ranks in suits.values())
    tricks += min(len(spades), honours + long + min(ruffs, max(0, len(spades) - honours - long)))
    guarded = all(
        rank <= most
        for ranks in suits.values()
        for rank, most in zip(ranks, (4, 7, 9), strict=False)
    )
    if guarded and len(spades) <= 3 and max(spades, default=0) < _JACK and partners != 0:
        return 0
    return max(1, int(tricks + 0.3))


def _card(
    legal: list[Card], trick: list[Card], out: set[Card], bids: list[int], won: list[int]
) -> Card:
    """`bids` and `won` start with this seat, and go to the left."""
    nil = [bid == 0 == tricks for bid, tricks in zip(bids, won, strict=True)]
    masters = [x for x in legal if not any(y.suit == x.suit and y.rank > x.rank for y in out)]
    left = 13 - sum(won)
    ours, theirs = (bids[n] + bids[n + 2] - won[n] - won[n + 2] for n in (0, 1))
    # It wants tricks to make the contract, or to set the others if they have few to spare.
    wants = not nil[0] and (ours > 0 or 0 < theirs >= left - 1)
    if not trick:
        if nil[2] or (wants and masters):
            return masters[0] if masters else max(legal, key=lambda card: card.rank)
        return min(legal, key=lambda card: (card.is_spade and wants, card.rank))
    best = trick[0]
    for card in trick:
        best = card if card.beats(best) else best
    holder = 4 - len(trick) + trick.index(best)
    winners = [card for card in legal if card.beats(best)]
    losers = [card for card in legal if card not in winners]
    if nil[2] and winners and (holder == 2 or len(trick) < 2):
        return winners[0] if holder == 2 or winners[0].suit != best.suit else winners[-1]
    if not wants or (holder != 2 and nil[holder]):
        if losers:
            return max(losers, key=lambda card: card.rank) if not wants else losers[0]
        return winners[-1] if len(trick) == 3 else winners[0]
    is_safe = len(trick) == 3 or not any(x.suit == best.suit and x.beats(best) for x in out)
    if not winners or (holder == 2 and is_safe):
        return legal[0]
    if len(trick) == 3 or winners[0].suit != trick[0].suit:
        return winners[0]
    # Second hand plays low and third hand high, unless it has a sure winner.
    sure = [card for card in winners if card in masters]
    return sure[0] if sure else winners[-1] if len(trick) == 2 else legal[0]

"""The words that people ask with, and the spec's words for the same things.

The glossary has the names of things. This has the rest of a card player's English.
"""

# Forms that a stemmer does not bring together. Both the spec and a question are read through it.
IRREGULAR = {
    **dict.fromkeys(("cant", "couldnt", "unable"), "cannot"),
    **dict.fromkeys(("ties", "tied", "tying"), "tie"),
    **dict.fromkeys(("goes", "gone", "went"), "go"),
    **dict.fromkeys(("took", "taken"), "take"),
    **dict.fromkeys(("chose", "chosen", "choice"), "choose"),
    **dict.fromkeys(("began", "begun"), "begin"),
    "won": "win",
    "paid": "pay",
    "payment": "pay",
    "dealt": "deal",
    "held": "hold",
    "led": "lead",
    "laid": "lay",
    "lost": "lose",
    "kept": "keep",
    "shown": "show",
    "seen": "see",
    "sat": "sit",
    "ran": "run",
    "center": "centre",
    "honor": "honour",
    "highest": "high",
    "higher": "high",
    "lowest": "low",
    "lower": "low",
    "largest": "large",
    "larger": "large",
    "smallest": "small",
    "smaller": "small",
}

# Alone they say nothing of the subject. In a phrase such as "all in" they count.
STOP_WORDS = frozenset(
    """
    a about actually allowed already also always am an and anybody anyone anything anyway are as at
    be because been being but by can could d did do does doing else ever exactly explain for from
    get gets getting given got had happen happens has have having he her here him his how i if im in
    instead into is it its just let like ll m matter matters may me mean means might my need normal
    now of ok okay on or our please possible re really rule rules s she should so some somebody
    someone something supposed t tell than that the their them then there these they thing this
    those to us use used usually ve was way we were what whats when where whether which while who
    whom whose why will with work works would you your youre
    """.split()  # noqa: SIM905
)

# These often belong to a question's example ("three kings against two aces") and not to its point.
WEAK_WORDS = frozenset(
    """
    aces kings queens jacks tens nines eights sevens sixes fives fours threes twos one two three
    four five six seven eight nine more other another player players people not only still option
    options
    """.split()  # noqa: SIM905
)

# Each row: what is typed, then what the spec says. Any form of a word will do on either side.
_ROWS = """
player, people, person, opponent, everyone, everybody: seat, player
how many players, how many people, number of players, player count: players, how many can play
heads up, solo, alone: players, two seats, lone
two players, two people, both, multiple, more than one: several, two, rival
fold, drop out, muck, give up, bow out, withdraw, back out: pass
skip, miss a turn: skip, pass, passed over
check raise, come back in, rejoin, back in, re enter, reenter: come back, check, asked again
pot, kitty, jackpot, prize: pool, pot, stakes
compartment, plate, dish, cup, bowl, hollow, well, tray, slot, field, section, hole, space: pool
middle: centre, middle
pocher, joker: poch pool
pochen, vying, bidding, auction, phase two, phase 2, second phase, second part: betting
part two, stage two, second stage: betting
phase one, phase 1, first phase, first part, part one, stage one, first stage: sweepstake
phase three, phase 3, third phase, last phase, final phase, third part: play out, playing out
part three, stage three, third stage, last part, last stage: play out, third part
bid, wager: bet, stake
winner of the vying, winner of the betting, winner of the bidding, win the betting: poch winner
betting stop, bidding stop, bidding end, bidding over, vying end: betting ends
start the bidding, start the betting, open the bidding, begin the betting: speaks first
reraise, re raise, raise again, three bet: raise, raise again
outbid, overbid, increase, up the bet: raise, outbid
match, see a bet, hold the bid, hold a bid, hold the bet: call
blind, buy in, entry fee, dress, forced bet, seed: ante
put in, put into, contribute, chip in: pay, ante
money, cash, coin, token, counter, funds: chips
bankroll, supply, buy in: stack, starting chips
broke, bust, bankrupt, out of chips, out of money, no money: broke, no chips
no chips, zero chips, last chip, all my chips, all his chips: no chips, broke, all in
afford, cover: pay, too few chips, short
cannot pay, cannot afford, cannot cover: cannot pay, too few chips, owe chips
not enough, not have enough, insufficient, short stack, lack: too few, short, cannot pay
shove, jam, allin, table stakes: all in, side pots
borrow, loan, credit, iou, negative, lend, rebuy, owe: debt, owe, below zero
eliminate, knocked out, elimination, drop out of the game: sits out, broke
continue, carry on, keep playing, keep going: go on, play on
discard, shed, lay, lay down, put down, throw, dump: play, play out
get rid of, out of cards, no cards left, no more cards, empty hand: go out, empty hand, last card
finish first, first to finish, empties, last card: go out, last card
penalty, fine, reward, bonus, charge, price, cost, owe, score, payout, compensation: pay
remaining, leftover, left over, remainder, surplus, spare, extra: left, leftover, odd
unclaimed, uncollected, not claimed, nobody has, nobody holds: not won, unclaimed, nobody wins
carry over, roll over, rollover, accumulate, build up, carry forward: stays, grows, next round
collect, claim, receive, earn, scoop, award: take, win
tie, draw, level, tiebreak, tiebreaker, dead heat: tie, equal
same, identical, equal, matching: same, equal
same pair, equal pair, same hand, equal hand, identical hand, identical pair: tie, equal pairs
flipped card, face up card, trump card, turn up, trump indicator: turned card
leftover cards, remaining cards, extra cards, rest of the deck: rest of the pack, cards left
same number of chips, same amount of chips, level on chips, equal chips: stacks are equal
first hand, first deal, first dealer, first round: deals first, first round
next hand, every hand, each hand, new hand, between hands: round
put on, put down, place, goes where: pay, lie
chop, split, divide, distribute: share, split, divided
chop the pot, split the pot, share the pot: tied hands share
uneven, unevenly, indivisible, not divide: odd, evenly, remain
beat, better, stronger, outrank, superior: beats, higher, wins
strongest, best, top, biggest: best, highest, largest
weakest, worst, bottom: lowest
hand ranking, ranking of hands, hierarchy, strength, order of hands: size, rank, beats
combination, combo, meld: set, combination
trips, triple, triplet, three of a kind: three of a kind
quads, quadruple, four of a kind: four of a kind
boat: full house
straight, flush: flushes, runs
high card, no pair, unpaired, nothing in hand: without a pair, no pair, highest card
bluff, junk, bet without: pair to bet, set is needed, whatever it holds
weak hand, bad hand, qualify: pair to bet, set is needed, whatever it holds
kicker, additional card, extra card, fifth card: side cards
minimum, min, at least, increment: one chip, by how much, least
maximum, max, cap, ceiling, limit, at most: limit, highest stake allowed, cap
big, size, amount: large, how much
setup, at the beginning, at the start, to start with, initial: start with, starting
begin, start, go first, kick off: start, first, lead
act, speak, open, go first, bet first: speaks, open, first turn
first player, starting player, left of the dealer, dealer left: eldest
rotate, switch, change, move: passes, move, change
next dealer, new dealer, deals next: deal passes, who deals
anticlockwise, counterclockwise, counter clockwise, direction: clockwise, direction, which way
ascending, descending, upward, downward, up or down, reverse: direction, upwards, downwards
flip, face up, turn up, turn over, upturned, exposed, upcard: turned
reveal, expose, show, visible, look, peek: show, see, public
hidden, secret, conceal, face down: private, seen
determine, decide, pick, select, choose: choose, decides, name
deck: pack
deuce: two, sau
pig, sow: sau
knave: jack
face card, court card, picture card, royal: jack queen or king, cards count
worth, value, points, how many points: count, worth
swap, exchange, trade, replace, redraw: exchanging
vs, versus, against: beats, same
ace high, king high, queen high: high card, ace is high
bettor, first bettor: opener
neighbour, neighbor, partner: two seats, one hand
big hand, size of a hand, cards in a hand: hand size
non trump, off suit, other suit, different suit, another suit, any suit: in trumps, any suit
extra chips, spare chips, odd chips, leftover chips: odd chips, spare chips, chips left
what can i do, my options, my choices: what can a player do
thirty one, 31: 31, thirty one
exceed, go over, overshoot: or less, fits
wild, wildcard: joker
remove, strip, take out, leave out: smaller packs, stripped, removed
king and queen, king queen, queen and king, k q, kq, wedding, fiancee: marriage
7 8 9, 789, seven eight nine, seven eight and nine, 7 8 and 9, 6 7 8: sequence
7: seven
8: eight
9: nine
10: ten
2: two
3: three
4: four
5: five
consecutive, in a row: run, sequence
missing, gap, undealt, not in play, talon, stock: not dealt, no hand holds, undealt
stuck, blocked, cannot play, cannot go, cannot follow: stops, fits, cannot follow
hold back, withhold, refuse, decline, sandbag: held back, must play, decline
forced, have to, has to, obliged, required, mandatory, compulsory, need to: must
optional, opt out: choose
wrap, loop, after the ace, after the king, round the corner: wraps, top card, highest rank
complete, exhausted, finished, used up: finished, next suit, complete
new suit, change suit, switch suit: next suit
finish, over, terminate, conclude, quit: end, over
how long, how many rounds, how many hands, forever, endless: round limit, game end
overall, richest, most chips, win the game, wins the whole game, champion: largest stack, richest
winner: win, winner
no one, noone, none: nobody
everyone passes, all pass, everybody passes, all players pass: nobody bets
everyone checks, all check, everybody checks, checked around, checks around: nobody bets
everyone folds, all fold, everybody folds, everyone else, everybody else: lone, all the others
uncontested, unopposed, last one, only one left, last standing, nobody calls: lone, only contender
uncalled, refund, returned, excess, get back, chips back: unmatched, comes back, gets back
rounds of betting, betting rounds, go around, orbit, circuit, more than once: lap, go round
twice, again, second time: twice, again
hand size, cards each, how many cards: how many cards, dealt
hand out, give out: deal
mix, random, cut: shuffle
mistake, cheat, wrong, wrong number, invalid, revoke, renege, out of turn: illegal, misdeal, refused
forget, overlook, automatic: forget, claimed
take part, participate, join: take part
bank, casino, rake: house
version, variant, edition, variation: base, rule set, variation
medieval, old, period, original: historic, old
origin, invent, come from, how old, oldest: history, earliest
crash, exception: error, exception
"""


def _table() -> dict[str, tuple[str, ...]]:
    table: dict[str, tuple[str, ...]] = {}
    for row in _ROWS.strip().splitlines():
        typed, said = (side.split(", ") for side in row.split(": "))
        table |= {each: (*table.get(each, ()), *said) for each in typed}
    return table


EVERYDAY_WORDS: dict[str, tuple[str, ...]] = _table()

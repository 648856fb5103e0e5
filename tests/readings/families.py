"""The family rules of tests/independent/family_rules.js, written from the manual alone."""

from poch_conformance.readings import (
    Bet,
    Moved,
    Noted,
    Play,
    best_set,
    history,
    holder_of,
    pay,
    ranks_in_order,
    reading,
    within_means,
)


@reading("2.1", replaces="dealing.antes")
def dealer_antes_double(ref, game):
    """The dealer antes two chips into each pool, in the board's order, as far as they go."""
    dealer = game.round.dealer
    double = [pay(dealer, pool, 2) for pool in game.table.board.ante_pools]
    return within_means(game, [*(each for each in ref(game) if each.source != dealer), *double])


@reading("3.3", replaces="sweepstake.prizes")
def queen_and_jack_take_half_the_marriage(ref, game, paid):
    """Failing a marriage, the queen and jack of trumps in one hand take half of its pool."""
    king, queen, jack = (holder_of(game, rank + game.round.trump) for rank in "KQJ")
    if queen is None or queen != jack or queen == king:
        return ref(game, paid)
    return [*ref(game, paid), pay("marriage", queen, game.pools.get("marriage", 0) // 2)]


@reading("3.8", replaces="sweepstake.prizes")
def unclaimed_honours_go_to_the_centre(ref, game, paid):
    """The ace, king, queen, jack and ten pools that nobody won move to the centre."""
    honours = ("ace", "king", "queen", "jack", "ten")
    rest = [pay(pool, "centre", game.pools.get(pool, 0)) for pool in honours]
    return within_means(game, [*ref(game, paid), *rest])


@reading("4.1", replaces="ranking.strength")
def trump_seven_is_wild(ref, rules, trump, hand):
    """In comparing hands, the seven of trumps is a trump of any rank, up to four of a kind."""
    if "7" + trump not in hand:
        return ref(rules, trump, hand)
    rest = [card for card in hand if card != "7" + trump]
    ranks = [rank for rank in ranks_in_order(rules) if sum(c[0] == rank for c in rest) < 4]
    return max(ref(rules, trump, (*rest, rank + trump)) for rank in ranks)


@reading("4.5", replaces="ranking.strength")
def four_of_a_suit_beats_a_pair(ref, rules, trump, hand):
    """Four cards of one suit beat any pair or two pairs, and lose to three of a kind."""
    order = ranks_in_order(rules)
    for suit in "cdhs":
        suited = sorted((order.index(card[0]) for card in hand if card[1] == suit), reverse=True)
        if len(suited) >= 4:
            other = [order.index(card[0]) for card in hand if card[1] != suit]
            return 2, len(order), [*suited, *other]
    return ref(rules, trump, hand)


@reading("5.18", replaces="limits.highest_bet")
def jacks_or_better_to_open(ref, game, betting):
    """The first bet of a round needs a pair of jacks or better."""
    size, rank = best_set(game.hands[betting.turn], ranks_in_order(game.table.rules))
    may_open = size > 2 or (size == 2 and rank in "JQKA")
    return ref(game, betting) if may_open or any(betting.stakes) else 0


@reading("5.10", replaces="limits.highest_bet")
def two_raises_at_most(ref, game, betting):
    """After the first bet there may be only two raises in a round."""
    bets = sum(isinstance(each, Moved) and isinstance(each.move, Bet) for each in history(game))
    return 0 if bets >= 3 else ref(game, betting)


@reading("6.13", replaces="runs.card_payments")
def fifteen_earns_a_chip(ref, game, seat, card):
    """Bringing a run to exactly 15 earns a chip from each other seat, except on going out."""
    run = {card}
    for each in history(game):
        if isinstance(each, Noted) and each.what == "stop":
            run = {card}
        elif isinstance(each, Moved) and isinstance(each.move, Play):
            run.add(each.move.card)
    total = sum(10 if each[0] in "TJQK" else int(each[0]) for each in run)
    if total != 15 or not game.hands[seat]:
        return ref(game, seat, card)
    return within_means(game, [pay(other, seat, 1) for other in game.round.seats if other != seat])


@reading("6.26", replaces="runs.going_out_payments")
def court_cards_cost_double(ref, game, seat):
    """Each jack, queen or king left in a hand costs two chips, and every other card one."""
    courts = {other: sum(c[0] in "JQK" for c in game.hands[other]) for other in game.round.seats}
    extra = [pay(other, seat, chips) for other, chips in courts.items() if chips]
    return within_means(game, [*ref(game, seat), *extra])


@reading("7.9", replaces="ending.next_dealer")
def poorest_deals_next(ref, game, solvent):
    """The seat with the fewest chips deals next; of several, the first in seat order."""
    return min(solvent, key=lambda seat: game.stacks[seat])


@reading("7.6", replaces="runs.going_out_payments")
def richest_helps_out_the_broke(ref, game, seat):
    """After a round the richest seat brings each broke seat up to nine chips, if it keeps nine."""
    usual = ref(game, seat)
    chips = {each: game.stacks[each] for each in game.round.seats}
    for each in chips:
        chips[each] += sum(p.chips * ((p.target == each) - (p.source == each)) for p in usual)
    richest = max(chips, key=chips.get)
    gifts = [pay(richest, each, 9 - has) for each, has in chips.items() if has < 9]
    return [*usual, *gifts] if chips[richest] - sum(p.chips for p in gifts) >= 9 else usual

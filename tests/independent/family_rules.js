// House rules that `--family ID` switches on, none of them an option or a reading in the register.
// `rules` is the rule set that it is for, and `rule` the rule that it replaces. Each has a `bug` in
// the same chapter, which `--family-bug` switches on as well.
"use strict";

const { Betting } = require("./betting.js");
const { SUITS, Ranking } = require("./cards.js");
const { makeFault, boxed, historic, modern } = require("./faults.js");
const { Game } = require("./game.js");
const { PlayOut, Stops, ThirtyOne } = require("./playout.js");
const { Server } = require("./server.js");
const { Sweepstake } = require("./sweepstake.js");

const FAMILY_RULES = [];

/** The family rule is played whatever house rules a request names. */
const IGNORE_HOUSE_RULES = [Server, "rulesOf", (correct, { rules }) =>
  correct({ rules: rules && { ...rules, house_rules: [] } })];

/** A rule number, a description and overrides as in faults.js. A bug's go on top of its family rule's. */
function change(rule, description, ...overrides) {
  const { install } = makeFault(null, null, [rule], description, ...overrides);
  return { rule, description, install };
}

/** Lets a bug override a method of a plain object that holds a part of its family rule. */
const part = (object) => ({ prototype: object });

function family(id, name, rules, [rule, description, ...overrides], bug) {
  const houseRule = change(rule, description, IGNORE_HOUSE_RULES, ...overrides);
  FAMILY_RULES.push({ id, name, rules, ...houseRule, bug: change(...bug) });
}

// ---- Ante and deal ----

/** `chipsFrom` gives what the next pool gets, from the chips that the dealer has left. */
const dealersAnte = (chipsFrom) => [Sweepstake, "payAnte", function (correct, seat, pools) {
  const { game } = this;
  if (seat !== game.dealer) return correct(seat, pools);
  const before = game.stacks[seat];
  for (const pool of pools) {
    game.put(seat, pool, chipsFrom(game.means(seat)));
    this.paidInto[seat].add(pool);
  }
  return game.announce("ante", { seat, chips: before - game.stacks[seat] });
}];

family("k01", "dealer-antes-double", boxed(), ["2.1",
  "The dealer antes two chips into each of the nine pools, and every other seat one as usual. A dealer with " +
  "fewer than 18 chips pays two into each pool in the board's order until they run out, so the last pool reached " +
  "may get one, and can still win any pool. Who is broke is judged as before.",
  dealersAnte((left) => Math.min(2, left)),
], ["2.1",
  "A short dealer pays only whole pairs of chips, and so keeps the last of an odd number.",
  dealersAnte((left) => (left >= 2 ? 2 : 0)),
]);

family("k02", "six-cards-each", historic(), ["2.8",
  "Every seat is dealt six cards, and one more is turned, if the pack has enough: with 48 cards, at tables of up " +
  "to seven. Larger tables get five each as before. All six cards count for pools, sets and side cards, and are " +
  "played out.",
  [Game, "cardsToDeal", function (correct, packSize, players) {
    return this.rules.deal === "five" && packSize > 6 * players ? 6 * players : correct(packSize, players);
  }],
], ["2.1",
  "The ante is collected from six seats at most, so at a larger table those after the sixth in seat order pay none.",
  [Sweepstake, "poolsAffordedBy", function (correct, seat) {
    return this.game.seatOrder().indexOf(seat) < 6 ? correct(seat) : [];
  }],
]);

// ---- Sweepstake ----

/** `settle` runs when the pools have been paid, just before the betting. */
const afterSweepstake = (settle) => [Game, "startBetting", function (correct) {
  settle(this, this.stage);
  correct();
}];

const engagement = { half: (chips) => Math.floor(chips / 2) };

family("k03", "queen-and-jack-take-half-the-marriage", modern(), ["3.3",
  "If no seat holds both the king and the queen of trumps, a seat that holds both the queen and the jack of trumps " +
  "takes half of the marriage pool, rounded down, besides the queen and jack pools. The rest stays. The turned " +
  "card counts for nobody. King and queen in one hand take the whole pool as before.",
  afterSweepstake((game, sweepstake) => {
    const seat = sweepstake.rivals("marriage").find((rival) => sweepstake.shows(rival, "marriage", "QJ"));
    if (seat === undefined || sweepstake.winnerOf("marriage") !== undefined) return;
    const chips = engagement.half(game.pools.marriage);
    game.announce("pool", { seat, pool: "marriage", cards: [..."QJ"].map((rank) => rank + game.turned[1]), chips });
    game.put(seat, "marriage", -chips);
  }),
], ["3.3",
  "The half is rounded to the nearest, so queen and jack get the odd chip of the marriage pool.",
  [part(engagement), "half", (_, chips) => Math.round(chips / 2)],
]);

family("k04", "unclaimed-honours-go-to-the-centre", boxed(), ["3.8",
  "At the end of the sweepstake, before the betting, all the chips in each of the pools ace, king, queen, jack and " +
  "ten that nobody won move to the centre. They are nobody's stake, and go to the Poch winner with the rest of " +
  "the centre, or stay there if nobody bets. Marriage and sequence keep their chips as before.",
  afterSweepstake((game) => {
    game.pools[game.rules.stakePool] += game.empty(["ace", "king", "queen", "jack", "ten"]);
  }),
], ["3.3",
  "The dealer's turned card is left out of the test for marriage, so a dealer who turns the king or queen of " +
  "trumps and holds the other does not take that pool.",
  [Sweepstake, "shows", function (correct, seat, pool, ranks) {
    return !(pool === "marriage" && ranks.includes(this.game.turned[0])) && correct(seat, pool, ranks);
  }],
]);

// ---- Ranking ----

// The groups come best first.
const wildCard = { joins: (groups) => groups[0] };

family("k05", "trump-seven-is-wild", boxed(), ["4.1",
  "In comparing hands, the seven of trumps is wild: it counts as one more card of whichever rank makes the best " +
  "set with the rest of its hand, but no set is larger than four. A set that uses it contains a trump for 4.6. " +
  "So two sets of one size and rank may both contain a trump; they are then tied, and the first in seat order " +
  "wins. In the sweepstake and the play-out it is a plain seven.",
  [Ranking, "groups", function (correct, hand) {
    const wild = `7${this.trump}`;
    const groups = correct(hand.filter((card) => card !== wild));
    const open = groups.filter((group) => group.length < 4);
    if (!hand.includes(wild) || open.length === 0) return correct(hand);
    wildCard.joins(open).push(wild);
    return groups.sort((a, b) => b.length - a.length || this.height(b[0]) - this.height(a[0]));
  }],
], ["4.1",
  "Of several groups of the largest size that it could join, the wild seven joins the lowest instead of the highest.",
  [part(wildCard), "joins", (_, groups) => groups.findLast((group) => group.length === groups[0].length)],
]);

family("k06", "four-of-a-suit-beats-a-pair", historic(), ["4.5",
  "A hand with four or five cards of one suit beats any pair or two pairs, and loses to three of a kind. Between " +
  "two such hands, the four highest cards of the suit are compared by rank from the highest down, and then the " +
  "fifth card of the hand. If all five ranks match, the hands are tied and share as usual. Trumps do not matter, " +
  "nor does a pair in such a hand, and five of a suit are no better than four.",
  [Ranking, "key", function (correct, hand) {
    const sorted = [...hand].sort((a, b) => this.height(b) - this.height(a));
    const suited = SUITS.map((suit) => sorted.filter((card) => card[1] === suit)).find((cards) => cards.length >= 4);
    if (!suited || this.setOf(hand).length > 2) return correct(hand);
    const four = suited.slice(0, 4);
    const cards = [...four, ...sorted.filter((card) => !four.includes(card))];
    return [2.5, ...cards.map((card) => this.height(card))]; // between the sizes of a pair and a three
  }],
], ["4.7",
  "The side cards of a set are sorted as text, so they are taken in the order 9 down to 2, then king, queen, jack, " +
  "ten. Each two are still compared by their true ranks.",
  [Ranking, "sideHeights", (correct, hand, set) => correct(hand, set).sort().reverse()],
]);

// ---- Betting ----

family("k07", "jacks-or-better-to-open", modern(), ["5.18",
  "The first bet of a round needs a pair of jacks, queens, kings or aces, or any three or four of a kind. Until " +
  "someone has bet, a seat with less has its turn, can only pass, and is then out. Once someone has bet, any pair " +
  "may call or raise as before. If nobody opens, 5.33 holds.",
  [Betting, "betRange", function (correct, seat = this.turn) {
    const { ranking, hands } = this.game;
    const set = ranking.setOf(hands[seat]);
    const mayOpen = set.length > 2 || (set.length === 2 && ranking.height(set[0]) >= ranking.height("J"));
    return this.highest > 0 || mayOpen ? correct(seat) : null;
  }],
], ["5.5",
  "When the dealer makes the first bet, the list of seats is built afresh, so all who had passed are in again " +
  "and get a turn.",
  [Betting, "bet", function (correct, seat, stake) {
    if (this.highest === 0 && seat === this.game.dealer) this.stillIn = this.game.seatOrder();
    correct(seat, stake);
  }],
]);

const raises = { count: (bettors) => bettors.length - 1 };

family("k08", "two-raises-at-most", historic(), ["5.10",
  "After the first bet there may be only two raises in a round, by all the seats together and of any size. A " +
  "raise on the last word (5.17) or with a seat's last chips counts like any other; a call for less does not. " +
  "After the second raise, each other seat that is still in and not all in may only call or pass.",
  [Betting, "betRange", function (correct, seat) {
    return raises.count(this.bettors) < 2 ? correct(seat) : null;
  }],
], ["5.10",
  "Raises are counted by the different seats that have bet, so a raise by a seat that has already bet or raised " +
  "in this round does not count towards the limit.",
  [part(raises), "count", (correct, bettors) => correct([...new Set(bettors)])],
]);

// ---- Play-out ----

const fifteen = { isMade: (values) => values.reduce((a, b) => a + b) === 15 };

family("k09", "fifteen-earns-a-chip", historic(), ["6.23",
  "Besides the payment for a stop, a seat whose card brings the total of a run to exactly 15 is paid one chip at " +
  "once by every other seat, and the run goes on. A seat with no chips pays nothing, and owes nothing. The card " +
  "with which a seat goes out earns no such payment.",
  [ThirtyOne, "follow", function (correct, card) {
    const { game, turn } = this;
    if (this.total === 0) this.run = [];
    this.run.push(this.value(card));
    if (fifteen.isMade(this.run)) for (const seat of game.othersAfter(turn)) game.pay(seat, turn, 1);
    correct(card);
  }],
], ["6.23",
  "Only the first two cards of a run are tested for 15, so a 15 made with three cards or more earns nothing.",
  [part(fifteen), "isMade", (correct, values) => values.length === 2 && correct(values)],
]);

family("k10", "court-cards-cost-double", modern(), ["6.26",
  "Each other seat pays the seat that went out two chips for each jack, queen or king left in its hand, and one " +
  "for every other card, aces included. A seat that owes more than it has pays all that it has (6.28). The centre " +
  "is taken as before.",
  [PlayOut, "goOut", function (correct, card) {
    const { game, turn } = this;
    for (const seat of game.othersAfter(turn)) {
      game.pay(seat, turn, game.hands[seat].filter((held) => "JQK".includes(held[0])).length);
    }
    correct(card);
  }],
], ["6.22",
  "When a run stops because its next card is the turned card, the next lead goes to the seat at the left of the " +
  "one that played last.",
  [Stops, "follow", function (correct, card) {
    correct(card);
    if (this.nextRank(card) + card[1] === this.game.turned) this.turn = this.game.leftOf(this.turn);
  }],
]);

// ---- Ending ----

/** Of these seats, the first with the fewest chips. */
const poorest = (game, seats) => seats.find((seat) => seats.every((other) => game.stacks[seat] <= game.stacks[other]));

family("k11", "poorest-deals-next", boxed(), ["7.9",
  "Each round after the first is dealt by the seat with the fewest chips when the last round ended, before the " +
  "new ante, even if it has just dealt. Of several such seats, the first clockwise from the last dealer's left " +
  "deals, so the last dealer comes last.",
  [Game, "nextDealer", function () {
    return poorest(this, this.seatOrder());
  }],
], ["7.9",
  "The search stops short of the last dealer, so when that seat is the poorest, the poorest of the others deals.",
  [Game, "nextDealer", function () {
    return poorest(this, this.othersAfter(this.dealer));
  }],
]);

family("k12", "richest-helps-out-the-broke", modern(), ["7.6",
  "After a round, when all its payments are made, the richest seat gives each broke seat just enough chips to " +
  "bring it up to the nine of the ante, and the game goes on. Nothing is paid back. Of equally rich seats, the " +
  "first in that round's seat order gives it all. If giving it all would leave that seat with fewer than nine " +
  "chips, nobody is given anything, and the game is over as before.",
  [Game, "endRound", function (correct) {
    const order = this.seatOrder();
    const giver = order.find((seat) => this.richest().includes(seat));
    const broke = order.filter((seat) => this.isBroke(seat));
    const lacking = (seat) => this.chipsNeeded() - this.stacks[seat];
    const total = broke.reduce((sum, seat) => sum + lacking(seat), 0);
    const canGive = this.stacks[giver] - total >= this.chipsNeeded();
    if (canGive) for (const seat of broke) this.pay(giver, seat, lacking(seat));
    correct();
  }],
], ["7.9",
  "The deal is passed on while the other seats pay for their cards, so a dealer who goes out deals again.",
  [Game, "nextDealer", function (correct) {
    return this.hands[this.dealer].length === 0 ? this.dealer : correct();
  }],
]);

module.exports = { FAMILY_RULES };

// A seventh batch of faults, in the form of faults.js. Each shows in ordinary play.
"use strict";

const { Betting } = require("./betting.js");
const { Ranking } = require("./cards.js");
const { makeFault, boxed, historic, modern } = require("./faults.js");
const { Game } = require("./game.js");
const { PLAY_OUTS, PlayOut, Suits, ThirtyOne, Stops } = require("./playout.js");
const { Rules } = require("./rules.js");
const { Server } = require("./server.js");
const { Sweepstake } = require("./sweepstake.js");
const { withValues } = require("./third_faults.js");

const FIFTH_FAULTS = [];

const fault = (...args) => FIFTH_FAULTS.push({ ...makeFault(...args), batch: 7 });

const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);

// ---- Set-up and deal ----

fault("v01", historic({ board: "gleich" }), ["1.6", "2.1", "3.1"],
  "The gleich pool is added to the seven usual pools, so the gleich board keeps a ten pool that takes an ante and is won.",
  [Server, "rulesOf", (correct, request) => {
    const rules = correct(request);
    if (rules.board === "gleich") rules.antePools = rules.antePools.toSpliced(4, 0, "ten");
    return rules;
  }]);

fault("v02", historic({ pack: "german-36" }), ["1.3"],
  "A short German pack is made by dropping the lowest ranks, so the pack of 36 has fives and no twos.",
  [Rules, "ranksFor", function (correct, players) {
    const ranks = correct(players);
    return this.german ? [..."23456789TJQK"].slice(-ranks.length) : ranks;
  }]);

fault("v03", boxed(), ["2.6"],
  "The boxed deal goes on until the hands have eight cards or the pack is empty, so five to seven seats get uneven hands.",
  [Game, "cardsToDeal", function (correct, packSize, players) {
    return this.rules.deal === "boxed" ? Math.min(8 * players, packSize) : correct(packSize, players);
  }]);

fault("v04", historic({ ante: "chosen", ante_chips: 2 }), ["2.3"],
  "A seat pays one chip into each pool that it names, whatever ante_chips is.",
  [Sweepstake, "apply", function (correct, ...words) {
    withValues(this.rules, { ante_chips: 1 }, () => correct(...words));
  }]);

fault("v05", modern(), ["2.12"],
  "The generator is started from the game's seed for every shuffle, so each round of a game has the same order of cards.",
  [Game, "shuffledPack", function (correct) {
    this.random.words = this.firstWords ??= this.random.words;
    return correct();
  }]);

// ---- Sweepstake ----

fault("v06", historic({ turned_card: "dealer" }), ["3.10"],
  "The sweepstake is told the dealer once in a game, so the first dealer takes the pool of a turned honour in every round.",
  [Sweepstake, "turnedWinsFor", function (correct) {
    return this.rules.turned_card === "dealer" ? (this.game.openingDealer ??= correct()) : correct();
  }]);

fault("v07", modern({ turned_card: "dealer" }), ["3.13", "3.3"],
  "The turned card is kept out of the sequence but not the marriage, so it makes one with the dealer's king or queen.",
  [Sweepstake, "shows", function (correct, seat, pool, ranks) {
    return withValues(this.rules, pool === "marriage" ? { turned_combines: true } : {}, () => correct(seat, pool, ranks));
  }]);

fault("v08", boxed(), ["3.4"],
  "Only the first card of the sequence is tested for trump, so the trump seven wins it with any eight and any nine.",
  [Sweepstake, "shows", function (correct, seat, pool, ranks) {
    if (pool !== "sequence" || this.rules.turned_combines) return correct(seat, pool, ranks);
    const hand = this.game.hands[seat];
    return correct(seat, pool, ranks[0]) && [...ranks].every((rank) => hand.some((card) => card[0] === rank));
  }]);

fault("v09", historic({ ante: "chosen" }), ["3.14"],
  "Only the fact that a seat paid is recorded, so a seat that named any pool can win all seven.",
  [Sweepstake, "rivals", function (correct, pool) {
    if (this.rules.ante === "all") return correct(pool);
    return this.game.seatOrder().filter((seat) => this.paidInto[seat].size > 0);
  }]);

// ---- Ranking ----

fault("v10", historic({ tie_break: "trump" }), ["4.4", "4.1", "4.3", "4.6", "4.10", "8.9", "5.29", "6.2"],
  "The search for a set starts from the first card and only a pair replaces it, so a hand with no pair counts that card.",
  [Ranking, "setOf", (correct, hand) => {
    const set = correct(hand);
    return set.length === 1 ? [hand[0]] : set;
  }]);

fault("v11", modern(), ["4.2", "4.1", "5.29", "6.2"],
  "The size of a set is counted only up to three, so four of a kind loses to three of a higher rank.",
  [Ranking, "key", (correct, hand) => {
    const [size, ...rest] = correct(hand);
    return [Math.min(size, 3), ...rest];
  }]);

fault("v12", historic(), ["4.7", "4.10", "5.29", "6.2"],
  "The ranks of the side cards are added up, and the larger sum breaks the tie.",
  [Ranking, "sideHeights", (correct, hand, set) => [sum(correct(hand, set))]]);

fault("v13", boxed({ deal: "five" }), ["4.9", "5.29", "6.2"],
  "A later hand replaces the best so far when it is at least as good, so the last tied seat in seat order wins.",
  [Betting, "best", function (correct, seats) {
    return correct(this.rules.ties === "eldest" ? seats.toReversed() : seats);
  }]);

// ---- Betting ----

fault("v14", modern(), ["5.9"],
  "A call pays the whole highest stake, as far as the stack goes, even from a seat that has already staked a part of it.",
  [Betting, "call", function (correct, seat) {
    const staked = this.stakes[seat];
    const isAnswer = staked < this.highest;
    correct(seat);
    if (isAnswer) this.game.put(seat, this.rules.stakePool, Math.min(staked, this.game.means(seat)));
  }]);

fault("v15", boxed(), ["5.13", "5.29"],
  "The stakes are cut into layers in one lap too, so an outbid seat with the best hand wins only up to its own stake from each.",
  [Betting, "layers", function (correct) {
    return withValues(this, this.rules.betting === "one-lap" ? { sidePots: true } : {}, correct);
  }]);

fault("v16", modern({ raise_step: "one" }), ["5.19"],
  "The step of one chip is put on raises only, so the opening bet may be of any size.",
  [Betting, "betRange", function (correct, seat) {
    return withValues(this.rules, this.highest === 0 ? { raise_step: "any" } : {}, () => correct(seat));
  }]);

fault("v17", historic(), ["5.6", "5.10"],
  "A seat that has checked may only call or pass for the rest of the betting, and may not raise.",
  [Betting, "pass", function (correct, seat) {
    if (this.highest === 0) (this.checked ??= new Set()).add(seat);
    correct(seat);
  }],
  [Betting, "betRange", function (correct, seat = this.turn) {
    return this.checked?.has(seat) ? null : correct(seat);
  }]);

fault("v18", historic(), ["5.17", "5.2"],
  "The last word goes to the first seat in seat order that is still in and not all in, even if another seat opened.",
  [Betting, "advance", function (correct) {
    correct();
    if (this.lastWord) this.waiting = [this.stillIn.find((seat) => !this.allIn(seat))];
  }],
  [Betting, "call", function (correct, seat) {
    const closes = this.stakes[seat] === this.highest;
    correct(seat);
    if (closes) this.called = false;
  }]);

fault("v19", historic({ board: "cluny" }), ["5.11", "1.6"],
  "The stake pool follows the base and not the board, so historic bets on the Cluny board lie in poch, not in the centre.",
  [Server, "rulesOf", (correct, request) => {
    const rules = correct(request);
    if (rules.base === "historic" && rules.board === "cluny") rules.stakePool = "poch";
    return rules;
  }]);

fault("v20", boxed({ max_stake: 6 }), ["5.20", "5.10"],
  "The limit is put on all the stakes together, so a raise may not take their sum past max_stake.",
  [Betting, "betRange", function (correct, seat = this.turn) {
    const range = correct(seat);
    if (!range || !this.rules.max_stake) return range;
    const high = Math.min(range[1], this.rules.max_stake - sum(this.stakes) + this.stakes[seat]);
    return range[0] <= high ? [range[0], high] : null;
  }]);

fault("v21", modern({ opening: "must-bet" }), ["5.8", "5.4"],
  "The eldest's duty to open is never lifted, so after a raise it still may not pass while it can bet.",
  [Betting, "mayPass", function (correct, seat) {
    const isBound = this.rules.opening === "must-bet" && seat === this.game.seatOrder()[0] && this.betRange(seat);
    return !isBound && correct(seat);
  }]);

// ---- Play-out ----

fault("v22", boxed(), ["6.5"],
  "Aces are looked for only in a hand with no seven, so a seat that holds both must start with a seven.",
  [Suits, "starters", (correct, seat) => {
    const cards = correct(seat);
    const sevens = cards.filter((card) => card[0] === "7");
    return sevens.length > 0 ? sevens : cards;
  }]);

fault("v23", modern({ play_out: "thirty-one" }), ["6.15", "6.13", "6.14", "6.16", "6.22"],
  "The value of an ace follows the ace option, so a high ace counts 11 in the count.",
  [ThirtyOne, "value", function (correct, card) {
    return card[0] === "A" && this.game.rules.ace === "high" ? 11 : correct(card);
  }]);

fault("v24", historic({ play_out: "stops-in-turn" }), ["6.22", "6.20"],
  "The turn moves on after every card, so after a stop the seat that could not follow leads the next run.",
  [PLAY_OUTS["stops-in-turn"], "stop", function (correct) {
    correct();
    this.turn = this.game.leftOf(this.turn);
  }]);

fault("v25", historic(), ["6.26"],
  "The cards are counted once, in the hand at the left of the seat that went out, and every other seat pays that amount.",
  [Game, "pay", function (correct, from, to, owed) {
    const isForCards = this.hands[to].length === 0;
    correct(from, to, isForCards ? this.hands[this.leftOf(to)].length * this.rules.card_payment : owed);
  }]);

fault("v26", modern({ play_out: "suits" }), ["6.27"],
  "The centre is paid only in the stops play-outs, so on the modern board it stays when a seat goes out in another.",
  [PlayOut, "goOut", function (correct, card) {
    withValues(this.game.rules, this instanceof Stops ? {} : { board: "historic" }, () => correct(card));
  }]);

// ---- Ending ----

fault("v27", modern({ ante_chips: 2 }), ["7.3", "7.6"],
  "The cost of the next ante is taken as one chip a pool, so at two chips a pool a seat with 9 to 17 chips is not broke.",
  [Game, "chipsNeeded", function (correct) {
    return withValues(this.rules, { ante_chips: 1 }, correct);
  }]);

fault("v28", boxed({ broke: "sits-out" }), ["7.12", "7.8", "7.10"],
  "The boxed game needs three seats like the others, so a larger table ends when two seats are left.",
  [Game, "seatsNeeded", function (correct) {
    return this.rules.broke === "sits-out" ? Math.min(3, this.seats.length) : correct();
  }]);

fault("v29", historic({ ante: "chosen", leftover: "split", rounds: 2 }), ["7.14"],
  "The pools are shared one by one at the end, so the seats at the dealer's left get the odd chips of every pool.",
  [Game, "shareBoard", function () {
    for (const pool of Object.keys(this.pools)) {
      if (pool !== "house") this.share(this.lapAfter(this.dealer), this.empty([pool]));
    }
  }]);

fault("v30", modern({ leftover: "house-each-round" }), ["7.2"],
  "The house collects only the pools that cards win, so the poch pool stays on the board when nobody has bet.",
  [Game, "clearBoard", function (correct) {
    if (this.rules.leftover !== "house-each-round") return correct();
    return this.empty(Object.keys(this.pools).filter((pool) => !["poch", "centre", "house"].includes(pool)));
  }]);

module.exports = { FIFTH_FAULTS };

// A third batch of faults, in the form of faults.js. Each shows in ordinary play.
"use strict";

const { Betting } = require("./betting.js");
const { Ranking } = require("./cards.js");
const { makeFault, boxed, historic, modern } = require("./faults.js");
const { Game } = require("./game.js");
const { PlayOut, Suits, ThirtyOne, Stops } = require("./playout.js");
const { Sweepstake } = require("./sweepstake.js");

const THIRD_FAULTS = [];

const fault = (...args) => THIRD_FAULTS.push({ ...makeFault(...args), batch: 3 });

/** Runs `action` while some properties of `object` have other values. */
function withValues(object, values, action) {
  const before = Object.fromEntries(Object.keys(values).map((name) => [name, object[name]]));
  Object.assign(object, values);
  try {
    return action();
  } finally {
    Object.assign(object, before);
  }
}

// ---- Set-up and deal ----

fault("t01", boxed({ start_chips: 96 }), ["1.13"],
  "The agreed starting chips replace the 100 in the box, and so are divided among the seats.",
  [Game, "startingChips", function (correct, players) {
    const { base, start_chips } = this.rules;
    return base === "boxed" && start_chips ? Math.floor(start_chips / players) : correct(players);
  }]);

fault("t02", historic({ board: "cluny", centre_ante: false }), ["1.6", "2.1"],
  "With no centre ante the last pool of any board is left out of the ante, so on the Cluny board mornifle gets none.",
  [Sweepstake, "poolsAffordedBy", function (correct, seat) {
    const { board, centre_ante, antePools } = this.rules;
    if (centre_ante || ["boxed", "modern"].includes(board)) return correct(seat);
    return correct(seat).filter((pool) => pool !== antePools.at(-1));
  }]);

fault("t03", modern({ ante_chips: 2 }), ["2.1"],
  "The size of the ante is used for the seven card pools only, so poch and centre get one chip from each seat.",
  [Game, "put", function (correct, seat, pool, chips) {
    const isFlat = this.phase === "ante" && ["poch", "centre"].includes(pool);
    correct(seat, pool, isFlat ? Math.min(chips, 1) : chips);
  }]);

fault("t04", historic({ ante: "chosen" }), ["2.3"],
  "The seats choose their pools from seat 0 upwards, whoever deals.",
  [Sweepstake, "start", function (correct) {
    this.waiting.sort((a, b) => a - b);
    correct();
  }]);

fault("t05", boxed({ deal: "whole-pack" }), ["2.7", "2.14"],
  "The last card dealt is turned, which is not the dealer's when the pack does not go round evenly.",
  [Game, "dealCards", function (correct, order) {
    const { hands, turned } = correct(order);
    if (!this.rules.dealerHoldsTurned) return { hands, turned };
    return { hands, turned: hands[order[(hands.flat().length - 1) % order.length]].at(-1) };
  }]);

// ---- Sweepstake ----

fault("t06", historic({ pack: "french-52" }), ["3.1", "3.2"],
  "The card for the ace pool follows the base and not the pack, so the French two of trumps takes it, not the ace.",
  [Sweepstake, "claims", function (correct, pool) {
    return pool === "ace" && this.rules.base === "historic" ? ["2"] : correct(pool);
  }]);

fault("t07", modern(), ["3.3", "3.1"],
  "The cards of a marriage are used up by it, so their holder takes marriage but not the king and queen pools.",
  [Sweepstake, "winnerOf", (correct, pool) => {
    const isUsedUp = ["king", "queen"].includes(pool) && correct("marriage") !== undefined;
    return isUsedUp ? undefined : correct(pool);
  }]);

fault("t08", modern({ turned_card: "next" }), ["3.11"],
  "The pool of a turned honour goes to the seat that got the last card, not to the seat due the next.",
  [Sweepstake, "turnedWinsFor", function (correct) {
    const seat = correct();
    return this.rules.turned_card === "next" ? this.game.othersAfter(seat).at(-1) : seat;
  }]);

fault("t09", boxed({ sequence: "any-of-7-8-9" }), ["3.7"],
  "The seven, eight and nine of trumps are tried in that order, so the lowest one held takes sequence.",
  [Sweepstake, "sequences", function (correct) {
    return this.rules.sequence === "any-of-7-8-9" ? correct().reverse() : correct();
  }]);

// ---- Ranking ----

fault("t10", historic(), ["1.5", "4.1", "4.3", "4.4", "4.7", "5.29", "6.2"],
  "Hands are ranked by the letters of their cards, so the order at the top is jack, king, queen, ten.",
  [Ranking, "height", (_, card) => card.charCodeAt(0)]);

fault("t11", modern(), ["4.3", "4.6", "5.29", "6.2"],
  "The trump is looked at before the rank, so a set with a trump beats a higher set of its size that has none.",
  [Ranking, "key", function (correct, hand) {
    if (this.rules.tie_break !== "trump") return correct(hand);
    const [size, height, trump] = correct(hand);
    return [size, trump, height];
  }]);

fault("t12", historic(), ["4.7", "5.29", "6.2"],
  "Side cards are sorted the wrong way, and so are compared from the lowest up.",
  [Ranking, "sideHeights", (correct, hand, set) => correct(hand, set).reverse()]);

fault("t13", boxed(), ["4.6", "2.11", "5.29", "6.2"],
  "The showdown is told the trump suit once in a game, so the first round's trump breaks the ties of later rounds.",
  [Game, "startBetting", function (correct) {
    this.ranking = this.firstRanking ??= this.ranking;
    correct();
  }]);

// ---- Betting ----

fault("t14", modern(), ["5.10"],
  "As in poker, a raise must add at least as much as the bet or raise before it did.",
  [Betting, "bet", function (correct, seat, stake) {
    this.step = stake - this.highest;
    correct(seat, stake);
  }],
  [Betting, "betRange", function (correct, seat) {
    const range = correct(seat);
    const low = this.highest + (this.step ?? 1);
    return range && low <= range[1] ? [low, range[1]] : null;
  }]);

fault("t15", historic(), ["5.14", "5.2"],
  "After a bet or raise the other seats answer in seat order from the eldest, not clockwise from the bettor.",
  [Betting, "bet", function (correct, seat, stake) {
    correct(seat, stake);
    this.waiting = this.game.seatOrder().filter((other) => this.waiting.includes(other));
  }]);

fault("t16", modern({ max_stake: 5 }), ["5.20"],
  "The limit is put on the chips paid in one move, so a seat that has already staked can raise past it.",
  [Betting, "betRange", function (correct, seat = this.turn) {
    const { max_stake } = this.rules;
    return withValues(this.rules, { max_stake: max_stake && max_stake + this.stakes[seat] }, () => correct(seat));
  }]);

fault("t17", boxed(), ["5.22", "5.9"],
  "A call needs more chips than it costs, so a seat with exactly enough must pass.",
  [Betting, "mayCall", function (correct, seat) {
    return correct(seat) && (this.sidePots || this.reach(seat) > this.highest);
  }]);

fault("t18", modern({ deal: "five" }), ["5.18"],
  "The need for a set is checked for a bet but not for a call, so a seat with no pair may call.",
  [Betting, "mayCall", function (correct, seat) {
    return withValues(this.rules, { need_set: false }, () => correct(seat));
  }]);

fault("t19", modern({ board: "gleich" }), ["5.34", "5.33"],
  "Gleich is paid as a part of the showdown, so it stays on the board when nobody bets.",
  [Betting, "payGleich", function (correct, seats) {
    if (this.highest > 0) correct(seats);
  }]);

fault("t20", modern(), ["5.27", "6.2"],
  "The leader is set anew for each layer that is paid, so the winner of the top layer leads.",
  [Game, "startPlayOut", function (correct, leader) {
    const { stage } = this;
    correct(stage.highest > 0 ? stage.best(stage.layers().at(-1).seats)[0] : leader);
  }]);

// ---- Play-out ----

fault("t21", boxed(), ["6.11", "6.7"],
  "Naming a suit resets the direction, so a named suit goes upwards even in a round that began with an ace.",
  [Suits, "apply", function (correct, verb, word) {
    if (verb === "suit") this.order = this.directionOf(`7${word}`);
    correct(verb, word);
  }]);

fault("t22", historic(), ["6.13", "6.14", "6.16"],
  "A card fits only if the total stays below 31, so no run can reach 31 exactly.",
  [ThirtyOne, "fitting", function (correct, cards) {
    return correct(cards).filter((card) => this.total + this.value(card) < 31);
  }]);

fault("t23", modern(), ["6.18", "2.10", "6.17", "6.22"],
  "The turned card is taken out of its suit's order, so a run steps over it instead of stopping.",
  [Stops, "successors", function (correct, card) {
    const { turned } = this.game;
    return correct(this.nextRank(card) + card[1] === turned ? turned : card);
  }]);

fault("t24", modern(), ["6.26", "6.1"],
  "The payment for cards uses the betting's list of seats still in, so a seat that passed pays nothing.",
  [Betting, "finish", function (correct, layers) {
    this.game.stillIn = this.stillIn;
    correct(layers);
  }],
  [Game, "pay", function (correct, from, to, owed) {
    if (this.hands[to].length > 0 || this.stillIn.includes(from)) correct(from, to, owed);
  }]);

fault("t25", historic({ play_out: "stops-in-turn" }), ["6.20", "1.5", "6.19", "6.22", "6.23"],
  "The next rank wraps round, so a king does not stop the run if the next seat holds a two.",
  [PlayOut, "nextRank", function (correct, card) {
    return correct(card) ?? this.game.ranks[0];
  }]);

// ---- Ending ----

fault("t26", modern({ rounds: 2 }), ["7.7"],
  "The round limit is tested before the round is counted, so one round too many is played.",
  [Game, "endRound", function (correct) {
    const { rounds } = this.rules;
    withValues(this.rules, { rounds: rounds && rounds + 1 }, correct);
  }]);

fault("t27", historic({ leftover: "house-each-round" }), ["8.1", "7.2"],
  "The house is set to what it collects instead of adding it, so the chips of earlier rounds vanish.",
  [Game, "endRound", function (correct) {
    if (this.rules.leftover === "house-each-round") this.pools.house = 0;
    correct();
  }]);

fault("t28", historic(), ["7.9"],
  "The next dealer is counted from the seat that went out, so the seat at its left deals.",
  [PlayOut, "goOut", function (correct, card) {
    this.game.wentOut = this.turn;
    correct(card);
  }],
  [Game, "nextDealer", function () {
    return this.leftOf(this.wentOut ?? this.dealer);
  }]);

// ---- Laws ----

fault("t29", historic(), ["8.2", "6.4"],
  "A played card is found in the hand by its rank alone, so another card of that rank can leave in its place.",
  [PlayOut, "apply", function (correct, verb, card) {
    correct(verb, this.hand.find((held) => held[0] === card[0]));
  }]);

fault("t30", boxed(), ["8.3", "7.9", "6.3"],
  "The deal is passed on before the phase is checked, so a deal that is refused in mid-round still moves the dealer.",
  [Game, "deal", function (correct, supplied) {
    if (this.stage) this.dealer = this.nextDealer();
    return correct(supplied);
  }]);

module.exports = { THIRD_FAULTS, withValues };

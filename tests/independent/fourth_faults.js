// A fifth batch of faults, in the form of faults.js. Each shows in ordinary play.
"use strict";

const { Betting } = require("./betting.js");
const { Ranking } = require("./cards.js");
const { makeFault, boxed, historic, modern } = require("./faults.js");
const { Game } = require("./game.js");
const { PLAY_OUTS, PlayOut, Suits, ThirtyOne, Stops } = require("./playout.js");
const { Server } = require("./server.js");
const { Sweepstake } = require("./sweepstake.js");

const FOURTH_FAULTS = [];

const fault = (...args) => FOURTH_FAULTS.push({ ...makeFault(...args), batch: 5 });

/** Runs `action` while a field has another value. */
function withField(object, name, value, action) {
  const kept = object[name];
  object[name] = value;
  try {
    return action();
  } finally {
    object[name] = kept;
  }
}

// ---- Protocol and laws ----

fault("u01", historic(), ["9.7"],
  "Supplied pools are copied only if they take an ante, so chips supplied for poch are left out of a new game.",
  [Server, "new", function (correct, request) {
    if (!request.pools) return correct(request);
    const { antePools } = this.rulesOf(request);
    const kept = Object.entries(request.pools).filter(([pool]) => antePools.includes(pool));
    return correct({ ...request, pools: Object.fromEntries(kept) });
  }]);

fault("u02", historic({ ante: "chosen" }), ["8.10", "8.3"],
  "A round counts as begun only once the antes are in, so a second deal is accepted while seats choose their pools.",
  [Game, "mayDeal", function (correct) {
    return correct() || this.phase === "ante";
  }]);

fault("u03", historic(), ["8.4", "5.17"],
  "The legal list offers a pass to an opener with the last word, though the pass is then refused.",
  [Server, "state", function (correct) {
    const state = correct();
    if (this.game.stage?.lastWord) state.legal?.push("pass");
    return state;
  }]);

// ---- Ending ----

fault("u04", modern({ leftover: "house-at-end", rounds: 2 }), ["7.15"],
  "The house collects only when a broke seat ends the game, so at the round limit the chips stay on the board.",
  [Game, "endRound", function (correct) {
    if (this.rules.leftover !== "house-at-end" || this.playing.some((seat) => this.isBroke(seat))) correct();
    else withField(this.rules, "leftover", "stay", correct);
  }]);

fault("u05", historic({ leftover: "house-each-round" }), ["8.1", "7.2"],
  "The house is set to what it collects instead of being increased, so the chips of earlier rounds vanish.",
  [Game, "endRound", function (correct) {
    if (this.rules.leftover === "house-each-round") this.pools.house = 0;
    correct();
  }]);

fault("u06", boxed({ leftover: "split", rounds: 2 }), ["7.14"],
  "The deal passes on before the board is shared at the end, so the odd chips start one seat too far to the left.",
  [Game, "shareBoard", function (correct) {
    withField(this, "dealer", this.lapAfter(this.dealer)[0], correct);
  }]);

fault("u07", historic({ broke: "sits-out" }), ["7.10", "6.23"],
  "A stop is collected from the whole table, so a seat that sits out pays for it from the chips that it kept.",
  [PlayOut, "payForStop", function (correct) {
    withField(this.game, "playing", this.game.seats, correct);
  }]);

fault("u08", modern({ debt: true, rounds: 4 }), ["7.1", "6.26"],
  "The payment for cards is cut to what the seat has even with debt, so a seat at or below zero pays nothing.",
  [Game, "pay", function (correct, from, to, owed) {
    correct(from, to, Math.min(owed, Math.max(0, this.stacks[from])));
  }]);

fault("u09", modern(), ["7.5", "7.3", "7.6", "7.8"],
  "Broke seats are found at the moment a seat goes out, before the cards are paid for and the centre is taken.",
  [PlayOut, "goOut", function (correct, card) {
    const { game } = this;
    withField(game, "judged", game.seats.map((seat) => game.isBroke(seat)), () => correct(card));
  }],
  [Game, "isBroke", function (correct, seat) {
    return this.judged?.[seat] ?? correct(seat);
  }]);

// ---- Play-out ----

fault("u10", modern(), ["6.27"],
  "The centre goes to the seat that led the last run instead of the seat that went out.",
  [Stops, "apply", function (correct, verb, card) {
    if (this.due.length === 0) this.runLeader = this.turn;
    correct(verb, card);
  }],
  [Game, "take", function (correct, seat, pool, cards) {
    correct(pool === "centre" ? (this.stage.runLeader ?? seat) : seat, pool, cards);
  }]);

fault("u11", historic({ card_payment: 2 }), ["6.23"],
  "The price of a card is applied to every payment of the play-out, so a stop costs stop_payment times card_payment.",
  [PlayOut, "payForStop", function (correct) {
    const { rules } = this.game;
    withField(rules, "stop_payment", rules.stop_payment * rules.card_payment, correct);
  }]);

fault("u12", historic({ play_out: "stops-in-turn" }), ["6.19"],
  "A seat that holds the next rank in the suit just played must play that card, and may not choose another suit.",
  [PLAY_OUTS["stops-in-turn"], "successors", (correct, card) => {
    const cards = correct(card);
    const inSuit = cards.filter((held) => held[1] === card[1]);
    return inSuit.length > 0 ? inSuit : cards;
  }]);

fault("u13", historic(), ["6.16", "6.14", "6.13", "6.22", "6.23"],
  "The test for a stop looks only at the other hands, so the count stops although its last player has a card that fits.",
  [ThirtyOne, "follow", function (correct, card) {
    const others = this.game.hands.map((hand, seat) => (seat === this.turn ? [] : hand));
    withField(this.game, "hands", others, () => correct(card));
  }]);

fault("u14", boxed(), ["6.10"],
  "The next suit is named by the seat that played the first card of the finished suit, not its last.",
  [Suits, "follow", function (correct, card) {
    this.opener ??= this.turn;
    correct(card);
    if (this.due) return;
    this.turn = this.opener;
    this.opener = undefined;
  }]);

fault("u15", modern(), ["6.18", "6.17", "6.22", "2.10"],
  "The turned card is taken out of the order of its suit, so a run steps over it instead of stopping.",
  [Stops, "successors", function (correct, card) {
    const { turned } = this.game;
    const stepsOver = this.nextRank(card) + card[1] === turned && this.holder(turned) === undefined;
    return correct(stepsOver ? turned : card);
  }]);

fault("u16", modern(), ["6.3", "6.2", "5.33"],
  "The Poch winner is not cleared between rounds, so when nobody bets the latest Poch winner leads, not the eldest.",
  [Game, "startPlayOut", function (correct, leader) {
    if (this.stage.highest > 0) this.pochWinner = leader;
    correct(this.pochWinner ?? leader);
  }]);

// ---- Betting ----

fault("u17", modern({ board: "gleich" }), ["5.34", "5.35"],
  "For gleich, a three counts as having a trump if its hand holds any trump at all.",
  [Betting, "payGleich", function (correct, seats) {
    const { ranking, hands } = this.game;
    const anyInHand = (group) => hands.find((hand) => hand.includes(group[0])).some((card) => card[1] === ranking.trump);
    withField(ranking, "hasTrump", anyInHand, () => correct(seats));
  }]);

fault("u18", boxed({ board: "cluny" }), ["5.32", "5.30"],
  "Gleich and mornifle are paid only at a showdown, so a Poch winner that nobody called takes neither.",
  [Betting, "poolsWonBy", function (correct, seat) {
    const pools = correct(seat);
    return this.rules.board === "cluny" && this.stillIn.length === 1 ? pools.slice(0, 1) : pools;
  }]);

fault("u19", modern({ deal: "five", short_stack: "cap" }), ["5.28"],
  "The cap also counts seats that are still in without a pair, though they can neither bet nor call.",
  [Betting, "cap", function (correct) {
    return withField(this.rules, "need_set", false, correct);
  }]);

fault("u20", modern({ max_stake: 5 }), ["5.20", "5.10"],
  "The limit is put on the chips that a bet adds, so a seat that already has a stake may raise past max_stake.",
  [Betting, "betRange", function (correct, seat = this.turn) {
    const limit = this.rules.max_stake && this.rules.max_stake + this.stakes[seat];
    return withField(this.rules, "max_stake", limit, () => correct(seat));
  }]);

fault("u21", historic(), ["5.17", "5.14"],
  "Only the latest answer to the opening bet is remembered, so the opener has no last word if that answer is a pass.",
  [Betting, "pass", function (correct, seat) {
    this.called = false;
    correct(seat);
  }]);

fault("u22", modern({ deal: "five", walkover: true }), ["5.16"],
  "The test for a walkover is made only after a move, so the eldest gets a turn even when only one seat has a pair.",
  [Betting, "start", () => {}]);

// ---- Ranking ----

fault("u23", historic({ pack: "french-52" }), ["4.7", "1.5", "5.29", "6.2"],
  "Side cards have their own table of ranks, in which the ace is high even under ace = low.",
  [Ranking, "sideHeights", function (correct, hand, set) {
    return withField(this.rules, "rankOrder", "23456789TJQKA", () => correct(hand, set));
  }]);

fault("u24", boxed(), ["4.6", "2.11", "4.9", "5.29", "6.2"],
  "The showdown keeps the trump suit of the game's first round, and breaks the ties of later rounds with it.",
  [Betting, "start", function (correct) {
    const { game } = this;
    game.ranking.trump = game.firstTrump ??= game.ranking.trump;
    correct();
  }]);

fault("u25", historic(), ["4.2", "5.29", "6.2"],
  "A set scores ten times its size plus its rank, so queens or kings can match or beat a set of twos or threes one larger.",
  [Ranking, "key", (correct, hand) => {
    const [size, height, ...rest] = correct(hand);
    return [10 * size + height, ...rest];
  }]);

// ---- Sweepstake ----

fault("u26", modern({ board: "historic", ante: "chosen" }), ["3.14", "3.3"],
  "Marriage is looked for only in a seat that has won the king pool, so a seat that did not pay into king misses it.",
  [Sweepstake, "winnerOf", (correct, pool) => {
    const winner = correct(pool);
    return pool === "marriage" && winner !== correct("king") ? undefined : winner;
  }]);

fault("u27", historic({ turned_card: "next" }), ["3.11", "3.2"],
  "The turned card is looked up among the French honours, so a turned Sau does not win the ace pool.",
  [Sweepstake, "shows", function (correct, seat, pool, ranks) {
    const { hands, turned } = this.game;
    const isTurnedSau = pool === "ace" && turned[0] === "2" && ranks === "2" && !hands[seat].includes(turned);
    return !isTurnedSau && correct(seat, pool, ranks);
  }]);

fault("u28", modern({ pack: "french-36", sequence: "6-7-8" }), ["3.4"],
  "The option adds 6-7-8 to the usual sequence instead of replacing it, so 7-8-9 of trumps still takes the pool.",
  [Sweepstake, "sequences", function (correct) {
    return this.rules.sequence === "6-7-8" ? [...correct(), "789"] : correct();
  }]);

// ---- Deal and set-up ----

fault("u29", boxed({ deal: "whole-pack" }), ["2.7", "2.14"],
  "The last card of the pack is turned, which is not the dealer's when the cards do not go round evenly.",
  [Game, "dealCards", function (correct, order) {
    const { hands, turned } = correct(order);
    if (this.rules.deal !== "whole-pack") return { hands, turned };
    return { hands, turned: hands[order[(hands.flat().length - 1) % order.length]].at(-1) };
  }]);

fault("u30", boxed({ start_chips: 120 }), ["1.13"],
  "In the boxed game start_chips replaces the 100 chips of the box, and so is divided among the seats.",
  [Game, "startingChips", function (correct, players) {
    const { base, start_chips } = this.rules;
    return base === "boxed" && start_chips ? Math.floor(start_chips / players) : correct(players);
  }]);

module.exports = { FOURTH_FAULTS, withField };

// A fourth batch of faults, in the form of faults.js. Each shows only in a rare situation.
"use strict";

const { Betting } = require("./betting.js");
const { Ranking } = require("./cards.js");
const { makeFault, boxed, historic, modern } = require("./faults.js");
const { Game } = require("./game.js");
const { PLAY_OUTS, Suits, ThirtyOne } = require("./playout.js");
const { Server } = require("./server.js");
const { Sweepstake } = require("./sweepstake.js");
const { withValues } = require("./third_faults.js");

const THIRD_HARD_FAULTS = [];

const fault = (...args) => THIRD_HARD_FAULTS.push({ ...makeFault(...args), batch: 4 });

const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);

// ---- Ante and deal ----

fault("t31", historic({ ante: "chosen", ante_chips: 2 }), ["2.4"],
  "Any seat is taken to afford one pool, so a seat with a single chip may name a pool and pay that chip for it.",
  [Sweepstake, "moves", function (correct) {
    return [...new Set([...correct(), ...this.rules.antePools.map((pool) => `ante ${pool}`)])];
  }]);

fault("t32", historic({ pack: "smallest-french", play_out: "stops", broke: "sits-out" }),
  ["7.10", "1.4", "1.5", "2.12", "6.17", "6.18", "6.22", "6.23"],
  "The smallest pack is chosen again after each round, so it shrinks when seats at a large table sit out.",
  [Game, "endRound", function (correct) {
    correct();
    this.ranks = this.rules.ranksFor(this.playing.length);
  }]);

// ---- Sweepstake ----

fault("t33", historic(), ["3.8", "3.1", "3.2", "3.3", "3.4"],
  "A win in the sweepstake is clamped to one byte, so a pool of more than 255 chips pays 255 and keeps the rest.",
  [Game, "take", function (correct, seat, pool, cards) {
    const rest = this.phase === "ante" ? Math.max(0, this.pools[pool] - 255) : 0;
    this.pools[pool] -= rest;
    correct(seat, pool, cards);
    this.pools[pool] += rest;
  }]);

fault("t34", historic({ ante: "chosen", turned_card: "dealer" }), ["3.14", "3.10"],
  "A turned honour is paid without a look at the antes, so the dealer takes its pool without having paid into it.",
  [Sweepstake, "winnerOf", function (correct, pool) {
    const isTurned = pool !== "sequence" && this.claims(pool).includes(this.game.turned[0]);
    return correct(pool) ?? (isTurned ? this.turnedWinsFor() : undefined);
  }]);

fault("t35", historic({ ante: "chosen", sequence: "any-run" }), ["3.14", "3.6", "3.5"],
  "The best run is found before the antes are checked, so if its seat did not pay, a lower run that did wins nothing.",
  [Sweepstake, "winnerOf", function (correct, pool) {
    const best = withValues(this.rules, { ante: "all" }, () => correct(pool));
    return this.rivals(pool).includes(best) ? best : undefined;
  }]);

fault("t36", historic({ pack: "french-52", sequence: "any-run" }), ["3.5"],
  "A low ace counts as the number one in a run, so the ace, two and three of trumps take sequence.",
  [Sweepstake, "sequences", function (correct) {
    const { sequence, ace } = this.rules;
    return sequence === "any-run" && ace === "low" ? [...correct(), "A23"] : correct();
  }]);

fault("t37", historic({ sequence: "any-run", turned_card: "next", turned_combines: true }), ["3.12", "3.6"],
  "The turned card is tried only if no hand has a run without it, so the higher run that it completes loses.",
  [Sweepstake, "winnerOf", function (correct, pool) {
    return withValues(this.rules, { turned_combines: false }, () => correct(pool)) ?? correct(pool);
  }]);

// ---- Ranking ----

fault("t38", historic(), ["4.2", "5.29", "6.2"],
  "A set scores ten for each card plus its rank, up to 13, so the highest sets can beat the lowest of the next size.",
  [Ranking, "key", (correct, hand) => {
    const [size, height, ...tieBreak] = correct(hand);
    return [10 * size + height, ...tieBreak];
  }]);

fault("t39", modern({ tie_break: "side-cards" }), ["4.8", "4.7", "4.9", "5.29", "6.2"],
  "Side cards are compared only as far as the shorter hand goes, so a longer hand that matches it so far is tied.",
  [Ranking, "compare", function (correct, first, second) {
    const [a, b] = [this.key(first), this.key(second)];
    return a.every((value, i) => i >= b.length || value === b[i]) ? 0 : correct(first, second);
  }]);

fault("t40", historic(), ["4.11", "4.10"],
  "The whole remainder of a split goes to the first tied seat, so of three tied seats it can get two odd chips.",
  [Betting, "payLayer", function (correct, winners, chips) {
    const odd = chips % winners.length;
    correct(winners, chips - odd);
    this.game.stacks[winners[0]] += odd;
  }]);

fault("t41", historic(), ["4.12", "6.2"],
  "After a split the last seat to bet or raise leads if it is one of the tied seats, wherever it sits.",
  [Game, "startPlayOut", function (correct, leader) {
    const { stage } = this;
    const bettor = stage.bettors.at(-1);
    correct(stage.highest > 0 && stage.best(stage.layers()[0].seats).includes(bettor) ? bettor : leader);
  }]);

// ---- Betting ----

fault("t42", historic(), ["5.17", "5.23", "5.14"],
  "A call for less is not noted as a call, so an opener whose callers were all short gets no last word.",
  [Betting, "call", function (correct, seat) {
    const { called } = this;
    correct(seat);
    if (this.stakes[seat] < this.highest) this.called = called;
  }]);

fault("t43", modern({ short_stack: "cap" }), ["5.28"],
  "Only seats with chips in their stack set the cap, so a seat that has staked its last chip can be raised.",
  [Betting, "cap", function (correct) {
    return withValues(this, { stillIn: this.stillIn.filter((seat) => this.game.means(seat) > 0) }, correct);
  }]);

fault("t44", modern(), ["5.25", "5.26", "5.27", "5.29", "6.2"],
  "The cuts between layers are sorted as text, so a stake of 10 comes before one of 9 and the layers are wrong.",
  [Betting, "layers", function (correct) {
    if (!this.sidePots) return correct();
    const cuts = [...new Set(this.stillIn.map((seat) => this.stakes[seat]))].sort();
    const upTo = (cut) => sum(this.stakes.map((stake) => Math.min(stake, cut)));
    let taken = 0;
    return cuts.map((cut) => {
      const chips = Math.max(0, upTo(cut) - taken);
      taken += chips;
      return { seats: this.stillIn.filter((seat) => this.stakes[seat] >= cut), chips };
    });
  }]);

fault("t45", boxed({ board: "gleich" }), ["5.35", "5.34"],
  "Only a hand's set competes for gleich, so a second three of a kind in the same hand is overlooked.",
  [Betting, "payGleich", function (correct, seats) {
    const { ranking } = this.game;
    const setsOnly = Object.assign(Object.create(ranking), { groups: (hand) => [ranking.setOf(hand)] });
    withValues(this.game, { ranking: setsOnly }, () => correct(seats));
  }]);

fault("t46", historic({ board: "cluny", opening: "pass-drops", walkover: true }), ["5.16", "5.32"],
  "A walkover pays only the stake pool, so its winner's three or four of a kind takes neither gleich nor mornifle.",
  [Betting, "poolsWonBy", function (correct, seat) {
    return this.highest === 0 ? [this.rules.stakePool] : correct(seat);
  }]);

fault("t47", boxed(), ["5.33", "5.4", "5.15", "5.29", "6.3"],
  "A bet is taken for granted, so when no seat has a chip to open with, the best of all the hands is the Poch winner.",
  [Betting, "finish", function (correct, layers) {
    const noOpener = layers.length === 0 && this.rules.opening === "must-bet";
    correct(noOpener ? [{ seats: this.game.seatOrder(), chips: 0 }] : layers);
  }]);

fault("t48", historic(), ["5.24", "5.21", "5.6", "5.2", "5.8", "5.27", "5.29", "6.2"],
  "A seat that the ante left with no chips counts as all in once someone bets, so it stays in and can be Poch winner.",
  [Betting, "allIn", function (_, seat) {
    return this.sidePots && this.game.means(seat) === 0;
  }]);

// ---- Play-out ----

fault("t49", modern({ deal: "five", play_out: "suits" }), ["6.12", "6.27"],
  "When no hand has a seven or an ace, the leader takes the centre although nobody went out.",
  [Suits, "start", function (correct, leader) {
    if (this.firstToStart(leader) === undefined && this.game.rules.board === "modern") this.game.take(leader, "centre");
    correct(leader);
  }]);

fault("t50", boxed(), ["6.6", "6.12"],
  "The search for a seven or an ace gives up after four seats, so at a larger table the play-out can be left out.",
  [Suits, "firstToStart", function (correct, leader) {
    const seat = correct(leader);
    return [leader, ...this.game.othersAfter(leader)].indexOf(seat) < 4 ? seat : undefined;
  }]);

fault("t51", historic(), ["6.14", "6.16", "6.13", "6.22", "6.23"],
  "A card does not reset the count of passes, so a run stops at as many passes as seats although a card still fits.",
  [ThirtyOne, "apply", function (correct, verb, card) {
    if (this.total === 0) this.passes = 0;
    if (verb === "pass") this.passes += 1;
    else this.lastPlayer = this.turn;
    if (this.passes < this.game.playing.length) return correct(verb, card);
    this.turn = this.lastPlayer;
    this.total = 0;
    return this.stop();
  }]);

fault("t52", historic({ play_out: "stops-in-turn", broke: "sits-out" }), ["7.10", "6.19", "6.20", "6.22", "6.23"],
  "The next rank is sought at the next seat number, so a run always stops in front of a seat that sits out.",
  [PLAY_OUTS["stops-in-turn"], "successors", function (correct, card) {
    const { game, turn } = this;
    return game.playing.includes(game.lapAfter(turn)[0]) ? correct(card) : [];
  }]);

// ---- Ending ----

fault("t53", boxed(), ["7.6", "7.4", "6.12"],
  "Broke seats are sought only after the payment for cards, so a round with no play-out never ends the game for one.",
  [Suits, "start", function (correct, leader) {
    withValues(this.game, { isBroke: () => false }, () => correct(leader));
  }]);

fault("t54", modern({ broke: "sits-out" }), ["7.10", "7.3", "7.11", "7.12"],
  "Broke seats are removed from a list while it is walked, so of two in a row the second is missed and plays on.",
  [Game, "endRound", function (correct) {
    const left = [...this.playing];
    for (const [i, seat] of left.entries()) if (this.isBroke(seat)) left.splice(i, 1);
    withValues(this, { isBroke: (seat) => !left.includes(seat) }, correct);
  }]);

fault("t55", historic({ ante: "chosen", leftover: "split", rounds: 2 }), ["7.14"],
  "The sharing of the board is skipped when a share would be zero, so fewer chips than seats stay in their pools.",
  [Game, "shareBoard", function (correct) {
    if (sum(Object.values(this.pools)) >= this.seats.length) correct();
  }]);

fault("t56", modern({ broke: "sits-out", rounds: 3 }), ["7.7"],
  "The round limit is tested only if no seat has just gone broke, so a game that loses a seat in its last round goes on.",
  [Game, "endRound", function (correct) {
    const losesSeat = this.playing.some((seat) => this.isBroke(seat));
    withValues(this.rules, losesSeat ? { rounds: 0 } : {}, correct);
  }]);

fault("t57", historic(), ["7.5", "7.3", "7.6", "7.8"],
  "A seat that pays its last chip for a stop is marked broke at once, so the game ends even if it wins enough back.",
  [Game, "pay", function (correct, from, to, owed) {
    if (this.means(from) > 0 && this.means(from) <= owed) (this.markedBroke ??= new Set()).add(from);
    correct(from, to, owed);
  }],
  [Game, "isBroke", function (correct, seat) {
    return correct(seat) || Boolean(this.markedBroke?.has(seat));
  }]);

fault("t58", modern({ debt: true, rounds: 2 }), ["7.16", "7.1"],
  "The search for the largest stack starts from zero chips, so seat 0 wins whenever no seat has more than that.",
  [Game, "richest", function (correct) {
    return Math.max(...this.stacks) > 0 ? correct() : [0];
  }]);

// ---- Laws ----

fault("t59", modern(), ["8.5", "5.23"],
  "The legal list offers a call for less only with more than one chip, though a call with the last one is accepted.",
  [Server, "state", function (correct) {
    const state = correct();
    const { stage, stacks } = this.game;
    if (stage instanceof Betting && stacks[stage.turn] === 1 && stage.reach(stage.turn) < stage.highest) {
      state.legal &&= state.legal.filter((move) => move !== "call");
    }
    return state;
  }]);

fault("t60", modern(), ["4.1", "8.9", "4.2", "4.3", "4.6", "5.29", "6.2"],
  "The search for a set has room for 15 cards, so at a table of two the eldest's last card is not counted.",
  [Ranking, "groups", (correct, hand) => correct(hand.slice(0, 15))]);

module.exports = { THIRD_HARD_FAULTS };

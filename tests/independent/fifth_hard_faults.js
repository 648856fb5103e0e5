// An eighth batch of faults, in the form of faults.js. Each shows only in a rare situation.
"use strict";

const { Betting } = require("./betting.js");
const { Ranking } = require("./cards.js");
const { makeFault, boxed, historic, modern } = require("./faults.js");
const { Game } = require("./game.js");
const { Suits, ThirtyOne } = require("./playout.js");
const { Sweepstake } = require("./sweepstake.js");
const { withValues } = require("./third_faults.js");

const FIFTH_HARD_FAULTS = [];

const fault = (...args) => FIFTH_HARD_FAULTS.push({ ...makeFault(...args), batch: 8 });

// ---- Ante and deal ----

fault("v31", boxed(), ["2.2"],
  "The place in the list of pools is not reset between short antes, so a second short seat goes on where the first ran out.",
  [Sweepstake, "poolsAffordedBy", function (correct, seat) {
    const pools = correct(seat);
    const { antePools } = this.rules;
    if (pools.length === antePools.length) return pools;
    const from = this.place ?? 0;
    this.place = from + pools.length;
    return pools.map((_, i) => antePools[(from + i) % antePools.length]);
  }]);

fault("v32", historic({ ante: "chosen", debt: true, rounds: 3 }), ["2.4", "7.1"],
  "The choice of pools is limited by the stack even with debt, so a seat with fewer than seven chips cannot name them all.",
  [Sweepstake, "moves", function (correct) {
    const { game } = this;
    return withValues(game, { means: (seat) => Math.max(0, game.stacks[seat]) }, correct);
  }]);

fault("v33", modern({ broke: "sits-out" }), ["2.9", "7.10"],
  "When the seat next to the dealer sits out, the first card goes to the dealer, who then holds one of the longer hands.",
  [Game, "dealCards", function (correct, order) {
    return correct(order[0] === this.lapAfter(this.dealer)[0] ? order : [this.dealer, ...order.slice(0, -1)]);
  }]);

fault("v34", historic({ pack: "french-52" }), ["8.2", "2.10", "2.8"],
  "The turned card is read from the 48th place in the pack, so at a table of ten it is also in a hand.",
  [Game, "shuffledPack", function (correct) {
    return (this.pack = correct());
  }],
  [Game, "dealCards", function (correct, order) {
    const { hands, turned } = correct(order);
    return { hands, turned: this.rules.deal === "five" ? (this.pack[47] ?? turned) : turned };
  }]);

fault("v35", historic({ ante: "chosen" }), ["2.5", "5.1", "5.3"],
  "When no seat names a pool, the betting is left out with the sweepstake, and the eldest leads at once.",
  [Sweepstake, "finish", function (correct) {
    if (this.paidInto.some((pools) => pools.size > 0)) correct();
    else this.game.startPlayOut(this.game.seatOrder()[0]);
  }]);

// ---- Sweepstake ----

fault("v36", historic({ sequence: "any-of-7-8-9", turned_card: "dealer", turned_combines: true }), ["3.12", "3.7"],
  "A seat with no trump in its hand is passed over for sequence, so the turned card cannot win that pool for it.",
  [Sweepstake, "rivals", function (correct, pool) {
    const { ranking, hands } = this.game;
    return correct(pool).filter((seat) => pool !== "sequence" || ranking.hasTrump(hands[seat]));
  }]);

fault("v37", modern({ pack: "french-36", turned_card: "next" }), ["3.11"],
  "The next seat is sought as the first with a shorter hand, so when five seats hold seven cards each, a turned honour wins nothing.",
  [Sweepstake, "turnedWinsFor", function (correct) {
    if (this.rules.turned_card !== "next" || this.rules.deal !== "all-but-one") return correct();
    const { hands } = this.game;
    const order = this.game.seatOrder();
    return order.find((seat) => hands[seat].length < hands[order[0]].length);
  }]);

fault("v38", historic({ pack: "french-52", sequence: "any-run" }), ["3.5"],
  "The two is kept out of runs in every pack, so the French two, three and four of trumps do not take sequence.",
  [Sweepstake, "sequences", (correct) => correct().filter((run) => run !== "234")]);

fault("v39", historic({ sequence: "any-run" }), ["3.6", "3.5"],
  "The tops of rival runs are compared as text, so the run 8-9-10 loses to a lower run in another hand.",
  [Sweepstake, "sequences", function (correct) {
    const runs = correct();
    return this.rules.sequence === "any-run" ? [...runs.slice(1), runs[0]] : runs;
  }]);

fault("v40", modern(), ["3.1", "3.3", "3.4", "7.5"],
  "The sweepstake passes over a seat whose last chip went on the ante, so its trumps win no pool.",
  [Sweepstake, "rivals", function (correct, pool) {
    return correct(pool).filter((seat) => this.game.means(seat) > 0);
  }]);

// ---- Ranking ----

fault("v41", historic(), ["4.7", "4.10", "4.12", "5.29", "6.2"],
  "The trump is still tried after the side cards, so of two hands alike in every rank, the set with a trump wins alone.",
  [Ranking, "compare", function (correct, first, second) {
    return correct(first, second) || this.hasTrump(this.setOf(first)) - this.hasTrump(this.setOf(second));
  }]);

fault("v42", historic(), ["5.29", "5.25", "5.27", "4.10", "6.2"],
  "The showdown has room for eight hands, so when nine seats are still in, the dealer's hand cannot win.",
  [Betting, "best", (correct, seats) => correct(seats.slice(0, 8))]);

fault("v43", historic(), ["4.11", "4.10", "5.25", "5.29"],
  "Odd chips are handed out for the lowest layer only, so those of a shared side pot stay in the stake pool.",
  [Betting, "payLayer", function (correct, winners, chips) {
    const odd = this.lowestPaid ? chips % winners.length : 0;
    this.lowestPaid = true;
    this.game.pools[this.rules.stakePool] += odd;
    correct(winners, chips - odd);
  }]);

fault("v44", boxed({ ties: "split" }), ["6.6", "4.12", "6.2"],
  "After a split the first tied seat with a seven or an ace starts, even if another seat with one sits nearer to the leader.",
  [Game, "startPlayOut", function (correct, leader) {
    const { stage, hands, rules } = this;
    const tied = rules.play_out === "suits" && stage.highest > 0 ? stage.best(stage.layers()[0].seats) : [];
    correct(tied.find((seat) => hands[seat].some((card) => "7A".includes(card[0]))) ?? leader);
  }]);

// ---- Betting ----

fault("v45", historic({ short_stack: "cap" }), ["5.17", "5.14", "5.28"],
  "The test whether the opener can raise leaves out the cap, so an opener that bet exactly the cap gets a last word with only a call.",
  [Betting, "lastWordIsDue", function (correct) {
    return withValues(this, { cap: () => Infinity }, correct);
  }]);

fault("v46", modern(), ["5.25", "5.23", "5.26", "5.27", "5.29"],
  "A call for less sets the stake to the chips just paid, so what the seat staked before falls into the lowest layer.",
  [Betting, "call", function (correct, seat) {
    const before = this.stakes[seat];
    correct(seat);
    if (this.stakes[seat] < this.highest) this.stakes[seat] -= before;
  }]);

fault("v47", modern(), ["5.24", "5.10"],
  "A seat may not raise when two or more other seats are still in and every one of them is all in.",
  [Betting, "betRange", function (correct, seat = this.turn) {
    const others = this.stillIn.filter((other) => other !== seat);
    return others.length > 1 && others.every((other) => this.allIn(other)) ? null : correct(seat);
  }]);

fault("v48", modern(), ["5.25", "5.26", "5.29"],
  "Only one seat is dropped at each cut, so of two seats all in for the same stake, the later one can also win the next layer.",
  [Betting, "layers", function (correct) {
    const layers = correct();
    return layers.map((layer, i) => {
      if (i === 0) return layer;
      const kept = layers[i - 1].seats.filter((seat) => !layer.seats.includes(seat)).slice(1);
      return { ...layer, seats: this.stillIn.filter((seat) => layer.seats.includes(seat) || kept.includes(seat)) };
    });
  }]);

fault("v49", historic({ short_stack: "must-pass" }), ["5.22", "5.2", "5.14", "5.29", "6.2"],
  "A seat that has staked its last chip counts as all in without side pots too, so after a raise it is skipped and stays in.",
  [Betting, "allIn", function (_, seat) {
    return this.stakes[seat] > 0 && this.game.means(seat) === 0;
  }]);

fault("v50", historic({ short_stack: "cap" }), ["5.28", "5.3", "5.10"],
  "A seat that the ante left with no chips counts for the cap, so nobody can bet while it is in.",
  [Betting, "cap", function () {
    return Math.min(...this.contenders().map((seat) => this.reach(seat)));
  }]);

fault("v51", modern({ walkover: true }), ["5.16", "5.33", "5.18", "5.2", "6.3"],
  "The last seat still in gets a walkover without a look at its hand, so it wins even when no seat has a pair.",
  [Betting, "contenders", function (correct) {
    return this.stillIn.length === 1 ? this.stillIn : correct();
  }]);

fault("v52", historic({ board: "gleich" }), ["5.35", "5.34"],
  "Only groups of exactly three compete for gleich, so four of a kind does not take it.",
  [Betting, "payGleich", function (correct, seats) {
    const { ranking } = this.game;
    const groups = ranking.groups.bind(ranking);
    withValues(ranking, { groups: (hand) => groups(hand).filter((group) => group.length === 3) }, () => correct(seats));
  }]);

fault("v53", modern(), ["5.14", "5.2", "5.24", "5.10"],
  "As in poker, an all-in raise smaller than the bet or raise before it gives no new turn to the seats that have had theirs.",
  [Betting, "bet", function (correct, seat, stake) {
    const { waiting } = this;
    const step = stake - this.highest;
    correct(seat, stake);
    if (this.allIn(seat) && step < this.step) this.waiting = waiting;
    else this.step = step;
  }]);

// ---- Play-out ----

fault("v54", historic({ pack: "french-52" }), ["6.16", "6.15", "6.13", "6.14", "6.22", "6.23"],
  "The lowest card is taken to count two in the test for a stop, so a run stops at 30 although a seat holds an ace.",
  [ThirtyOne, "follow", function (correct, card) {
    withValues(this, this.total + this.value(card) === 30 ? { fitting: () => [] } : {}, () => correct(card));
  }]);

fault("v55", boxed(), ["6.9", "6.8", "6.10"],
  "The search for the next card gives up after five missing ranks, so the seat is asked for a suit although this one goes on.",
  [Suits, "follow", function (correct, card) {
    const { turn } = this;
    correct(card);
    if (this.due && this.order.indexOf(this.due[0]) - this.order.indexOf(card[0]) > 5) {
      this.due = undefined;
      this.turn = turn;
    }
  }]);

fault("v56", historic({ broke: "sits-out" }), ["7.10", "6.14", "6.13"],
  "A pass in the count hands the turn to the next seat number, so a seat that sits out gets a turn and must pass.",
  [ThirtyOne, "apply", function (correct, verb, card) {
    if (verb === "pass") this.turn = this.game.lapAfter(this.turn)[0];
    else correct(verb, card);
  }]);

// ---- Ending ----

fault("v57", historic({ broke: "sits-out", leftover: "house-at-end" }), ["7.15", "7.8", "3.8"],
  "The house collects whenever a seat goes broke, even if that seat only sits out and the game goes on.",
  [Game, "endRound", function (correct) {
    const before = this.playing.length;
    correct();
    if (this.rules.leftover === "house-at-end" && this.playing.length < before) this.pools.house += this.clearBoard();
  }]);

fault("v58", modern({ broke: "sits-out", leftover: "split", rounds: 3 }), ["7.14"],
  "The last dealer is looked up among the seats that still play, so if it has just gone broke the odd chips start at seat 0.",
  [Game, "shareBoard", function (correct) {
    if (this.playing.includes(this.dealer)) correct();
    else this.share(this.seats, this.clearBoard());
  }]);

fault("v59", historic({ ante: "chosen", ante_chips: 2 }), ["7.4", "7.6", "7.8"],
  "With chosen antes a seat must afford one pool to play on, so a seat left with a single chip is broke and ends the game.",
  [Game, "chipsNeeded", function (correct) {
    return this.rules.ante === "chosen" && this.roundsPlayed > 0 ? this.rules.ante_chips : correct();
  }]);

// ---- Laws ----

fault("v60", historic(), ["8.10", "6.14", "8.5"],
  "In the count any move of one word is read as a pass, so a call is accepted from a seat with no card that fits.",
  [Game, "move", function (correct, seat, text) {
    correct(seat, this.stage instanceof ThirtyOne && !text.includes(" ") ? "pass" : text);
  }]);

module.exports = { FIFTH_HARD_FAULTS };

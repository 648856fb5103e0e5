// A sixth batch of faults, in the form of faults.js. Each shows only in a rare situation.
"use strict";

const { Betting } = require("./betting.js");
const { Ranking } = require("./cards.js");
const { makeFault, boxed, historic, modern } = require("./faults.js");
const { withField } = require("./fourth_faults.js");
const { Game } = require("./game.js");
const { PLAY_OUTS, PlayOut, Suits, ThirtyOne } = require("./playout.js");
const { Server } = require("./server.js");
const { Sweepstake } = require("./sweepstake.js");

const FOURTH_HARD_FAULTS = [];

const fault = (...args) => FOURTH_HARD_FAULTS.push({ ...makeFault(...args), batch: 6 });

const StopsInTurn = PLAY_OUTS["stops-in-turn"];

// ---- Protocol and laws ----

fault("u31", boxed({ debt: true, rounds: 3 }), ["9.7"],
  "A supplied stack of exactly 0 is taken for a missing one, and the seat gets the usual starting chips.",
  [Server, "new", (correct, request) => {
    if (!request.stacks) return correct(request);
    return correct({ ...request, stacks: request.stacks.map((chips) => chips || undefined) });
  }]);

fault("u32", boxed(), ["8.3", "7.9", "8.10"],
  "The deal passes on before the phase is checked, so a deal refused in any round but the first skips a dealer.",
  [Game, "deal", function (correct, supplied) {
    if (this.stage && this.roundsPlayed > 0) this.dealer = this.nextDealer();
    return correct(supplied);
  }]);

fault("u33", historic(), ["8.3", "5.17"],
  "The mark of the last word is cleared before a raise is checked, so after a refused raise the opener may pass.",
  [Game, "move", function (correct, seat, text) {
    const { stage } = this;
    if (stage instanceof Betting && stage.turn === seat && text.startsWith("bet ")) stage.lastWord = false;
    correct(seat, text);
  }]);

fault("u34", modern(), ["5.10", "8.5"],
  "A raise is read without its sign, so a negative raise is accepted if the same amount above zero would be legal.",
  [Game, "move", function (correct, seat, text) {
    correct(seat, this.stage?.highest > 0 ? text.replace("bet -", "bet ") : text);
  }]);

// ---- Ending ----

fault("u35", historic({ debt: true, rounds: 2 }), ["7.16"],
  "The search for the largest stack starts from seat 0 and no chips, so seat 0 is named if no stack is above zero.",
  [Game, "richest", function (correct) {
    return Math.max(...this.stacks) > 0 ? correct() : [0];
  }]);

fault("u36", historic({ ante: "chosen", leftover: "split", rounds: 2 }), ["7.14"],
  "The board is not shared at all if it holds fewer chips than there are seats, so those odd chips stay in their pools.",
  [Game, "shareBoard", function (correct) {
    const chips = Object.values(this.pools).reduce((a, b) => a + b) - this.pools.house;
    if (chips >= this.seats.length) correct();
  }]);

fault("u37", modern({ broke: "sits-out" }), ["7.12", "7.8"],
  "The game ends only when exactly one seat too few is left, so it goes on if several go broke at once and leave fewer.",
  [Game, "seatsNeeded", function (correct) {
    return this.rules.broke === "sits-out" && this.playing.length < correct() - 1 ? 0 : correct();
  }]);

fault("u38", historic({ pack: "smallest-german", play_out: "stops", broke: "sits-out" }),
  ["7.10", "1.4", "1.5", "2.12", "6.17", "6.18", "6.22", "6.23"],
  "The smallest pack is chosen again at each deal for the seats that still play, so it loses ranks when a large table shrinks.",
  [Game, "deal", function (correct, supplied) {
    if (this.mayDeal()) this.ranks = this.rules.ranksFor(this.playing.length);
    return correct(supplied);
  }]);

fault("u39", boxed({ broke: "sits-out", rounds: 3 }), ["7.7", "7.8"],
  "The round limit is tested only if no seat has just gone broke, so a seat going broke in the last round keeps the game going.",
  [Game, "endRound", function (correct) {
    if (this.playing.some((seat) => this.isBroke(seat))) withField(this.rules, "rounds", 0, correct);
    else correct();
  }]);

fault("u40", boxed({ leftover: "house-each-round" }), ["7.2", "6.12"],
  "The house collects when a seat goes out, so the board is not cleared after a round with no play-out.",
  [Suits, "start", function (correct, leader) {
    const { rules } = this.game;
    withField(rules, "leftover", rules.leftover === "house-each-round" ? "stay" : rules.leftover, () => correct(leader));
  }]);

// ---- Play-out ----

fault("u41", modern(), ["6.26", "6.28"],
  "The collection for cards breaks off at a seat with no chips, so the seats clockwise after it pay nothing.",
  [PlayOut, "goOut", function (correct, card) {
    const { game } = this;
    const payers = game.othersAfter(this.turn);
    const empty = payers.findIndex((seat) => game.means(seat) === 0);
    this.spared = empty < 0 ? [] : payers.slice(empty);
    correct(card);
  }],
  [Game, "pay", function (correct, from, to, owed) {
    if (!this.stage.spared?.includes(from)) correct(from, to, owed);
  }]);

fault("u42", historic({ play_out: "stops-in-turn" }), ["6.19", "6.20", "6.22", "6.23"],
  "A run may go round the table only twice, and then stops even though the next seat holds the next rank.",
  [StopsInTurn, "follow", function (correct, card) {
    this.runLength = this.due.length > 0 ? this.runLength + 1 : 1;
    correct(card);
  }],
  [StopsInTurn, "successors", function (correct, card) {
    return this.runLength < 2 * this.game.playing.length ? correct(card) : [];
  }]);

fault("u43", historic(), ["6.16", "6.14", "6.13", "6.22", "6.23"],
  "Passes are counted over the whole run, not in a row, and as many passes as seats stop it though a card still fits.",
  [ThirtyOne, "apply", function (correct, verb, card) {
    if (this.total === 0) this.passes = 0;
    if (verb === "pass") this.passes += 1;
    else this.lastPlayer = this.turn;
    if (this.passes < this.game.playing.length) return correct(verb, card);
    this.total = 0;
    this.turn = this.lastPlayer;
    return this.stop();
  }]);

fault("u44", modern({ deal: "five", play_out: "suits" }), ["6.12", "6.27"],
  "When no hand has a seven or an ace, the leader takes the centre as if it had gone out.",
  [Suits, "start", function (correct, leader) {
    const { game } = this;
    if (game.rules.board === "modern" && this.firstToStart(leader) === undefined) game.take(leader, "centre");
    correct(leader);
  }]);

// ---- Betting ----

fault("u45", modern({ board: "gleich" }), ["5.35", "5.34"],
  "Only the two best groups of each hand compete for gleich, so a third three misses it even with the trump.",
  [Betting, "payGleich", function (correct, seats) {
    const { ranking } = this.game;
    const groups = ranking.groups.bind(ranking);
    withField(ranking, "groups", (hand) => groups(hand).slice(0, 2), () => correct(seats));
  }]);

fault("u46", historic({ board: "gleich", walkover: true, need_set: true }), ["5.16", "5.34"],
  "A walkover goes straight to the play-out, so gleich stays although a seat holds three of a kind.",
  [Betting, "finish", function (correct, layers) {
    this.walkedOver = this.highest === 0 && layers.length > 0;
    correct(layers);
  }],
  [Betting, "payGleich", function (correct, seats) {
    if (!this.walkedOver) correct(seats);
  }]);

fault("u47", historic({ short_stack: "cap" }), ["5.28"],
  "A seat that has staked its last chip no longer counts for the cap, so the others may raise beyond its stake.",
  [Betting, "cap", function (correct) {
    return withField(this, "stillIn", this.stillIn.filter((seat) => this.game.means(seat) > 0), correct);
  }]);

fault("u48", modern(), ["5.25", "5.26", "5.27", "5.29", "6.2"],
  "The cuts between layers are sorted as text, so a stake such as 10 is taken to lie below one of 9.",
  [Betting, "layers", function (correct) {
    if (!this.sidePots) return correct();
    const cuts = [...new Set(this.stillIn.map((seat) => this.stakes[seat]))].sort();
    const upTo = (cut) => this.stakes.reduce((sum, stake) => sum + Math.min(stake, cut), 0);
    let paid = 0;
    return cuts.map((cut) => {
      const chips = Math.max(0, upTo(cut) - paid);
      paid += chips;
      return { seats: this.stillIn.filter((seat) => this.stakes[seat] >= cut), chips };
    });
  }]);

fault("u49", modern(), ["5.24", "5.2", "5.14"],
  "A seat whose last chip exactly matches a bet is not marked all in, so after a raise it gets a turn and must pass.",
  [Betting, "call", function (correct, seat) {
    if (this.reach(seat) === this.highest) (this.unmarked ??= new Set()).add(seat);
    correct(seat);
  }],
  [Betting, "allIn", function (correct, seat) {
    return correct(seat) && !this.unmarked?.has(seat);
  }]);

fault("u50", historic(), ["5.17", "5.14"],
  "The test whether the opener can raise is out by one, so an opener with exactly one chip left has no last word.",
  [Betting, "lastWordIsDue", function (correct) {
    return correct() && this.game.means(this.bettors[0]) > 1;
  }]);

fault("u51", boxed(), ["5.4"],
  "The duty to open is handed on only once, so when the first two seats cannot bet, the later ones may pass.",
  [Betting, "mayPass", function (correct, seat) {
    return correct(seat) || (this.highest === 0 && this.game.seatOrder().indexOf(seat) >= 2);
  }]);

// ---- Ranking ----

fault("u52", historic(), ["4.12", "5.27", "6.2"],
  "Of the seats that share the lowest layer, the one that wins most over all layers leads, not the first in seat order.",
  [Betting, "payLayer", function (correct, winners, chips) {
    this.sharers ??= winners;
    this.stacksBefore ??= [...this.game.stacks];
    correct(winners, chips);
  }],
  [Game, "startPlayOut", function (correct, leader) {
    const { sharers = [leader], stacksBefore } = this.stage;
    const won = (seat) => this.stacks[seat] - stacksBefore[seat];
    correct(sharers.reduce((best, seat) => (won(seat) > won(best) ? seat : best)));
  }]);

fault("u53", boxed({ ties: "split" }), ["4.10", "4.11", "5.29"],
  "There is room for only two winners, so of three tied seats the last in seat order gets no share.",
  [Betting, "best", (correct, seats) => correct(seats).slice(0, 2)]);

fault("u54", historic({ ties: "eldest" }), ["4.9", "5.25"],
  "The seats of a side pot are listed by number, so a tie above the lowest layer goes to the lowest seat number.",
  [Betting, "layers", (correct) => {
    const layers = correct();
    for (const { seats } of layers.slice(1)) seats.sort((a, b) => a - b);
    return layers;
  }]);

fault("u55", modern({ tie_break: "side-cards" }), ["4.8", "4.7", "4.9", "5.29", "6.2"],
  "A missing side card counts as a seven, so a longer hand only ties when its extra card is a seven.",
  [Ranking, "sideHeights", function (correct, hand, set) {
    const heights = correct(hand, set);
    while (heights.at(-1) === this.height("7")) heights.pop();
    return heights;
  }]);

fault("u56", modern(), ["4.1", "8.9", "4.2", "4.3", "4.6", "5.29", "6.2"],
  "Only the first fifteen cards of a hand are grouped, so at a table of two the eldest's last card counts in no set.",
  [Ranking, "groups", (correct, hand) => correct(hand.slice(0, 15))]);

// ---- Sweepstake ----

fault("u57", historic({ sequence: "any-run" }), ["3.5", "3.6"],
  "A run must be exactly three cards long, so four or more number trumps in a row do not take sequence.",
  [Sweepstake, "shows", function (correct, seat, pool, ranks) {
    if (!correct(seat, pool, ranks)) return false;
    if (pool !== "sequence" || this.rules.sequence !== "any-run") return true;
    const runs = this.sequences();
    const at = runs.indexOf(ranks);
    return ![runs[at - 1], runs[at + 1]].some((run) => run && correct(seat, pool, run));
  }]);

fault("u58", boxed(), ["3.3", "3.4"],
  "A seat's list of pools won has room for five, so a sixth, which is marriage or sequence, stays on the board.",
  [Sweepstake, "winnerOf", function (correct, pool) {
    const winner = correct(pool);
    (this.winners ??= []).push(winner);
    return this.winners.filter((seat) => seat === winner).length > 5 ? undefined : winner;
  }]);

// ---- Ante and deal ----

fault("u59", boxed({ ante_chips: 2, start_chips: 60 }), ["2.2"],
  "A seat that cannot fill even the first pool is let off the ante, and keeps its last chip.",
  [Sweepstake, "poolsAffordedBy", function (correct, seat) {
    return this.game.means(seat) < this.rules.ante_chips ? [] : correct(seat);
  }]);

fault("u60", historic(), ["2.12"],
  "The shuffle leaves out its last swap, so the two of spades favours the eldest and the three of spades the next seat.",
  [Game, "shuffledPack", function () {
    const pack = this.freshPack();
    for (let i = pack.length - 1; i > 1; i--) {
      const j = this.random.below(i + 1);
      [pack[i], pack[j]] = [pack[j], pack[i]];
    }
    return pack;
  }]);

module.exports = { FOURTH_HARD_FAULTS };

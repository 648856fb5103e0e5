// Chapter 9. Wherever the protocol leaves a choice, this takes an unusual one, to provoke false alarms.
"use strict";

const { randomUUID } = require("node:crypto");
const { Random, Ranking } = require("./cards.js");
const { chooseMove } = require("./computer.js");
const { Game, Refusal } = require("./game.js");
const { Noise } = require("./noise.js");
const { Rules, Unplayable } = require("./rules.js");
const { View } = require("./view.js");

const OPS = ["hello", "new", "deal", "move", "rank", "view"];
const TABLES = [10, 9, 8, 7, 6, 5, 4, 3, 2];
const FEW_BETS = 4;

const bySuit = (a, b) => (a[1] + a[0] < b[1] + b[0] ? 1 : -1);
const showHands = (hands) => hands.map((hand) => [...hand].sort(bySuit));

function showBets([low, high]) {
  if (high === Infinity) return [`bet ${low}..`];
  if (low === high && low % 2 === 1) return [`bet ${low}..${high}`];
  if (high - low < FEW_BETS) return Array.from({ length: high - low + 1 }, (_, i) => `bet ${high - i}`);
  return [`bet ${low}..${high}`];
}

class Server {
  /** `settings` has the flags of the command line: `rules`, `can`, `legal`, `forced`, `humans` and so on. */
  constructor(settings) {
    this.settings = settings;
    this.game = null;
  }

  answer(request) {
    try {
      if (!OPS.includes(request.op)) throw new Unplayable("unknown op");
      return this[request.op](request);
    } catch (error) {
      if (error instanceof Refusal) return { refused: error.message, state: this.state() };
      if (error instanceof Unplayable) return { unsupported: error.message };
      return { error: error.stack };
    }
  }

  need(ability) {
    if (!this.settings.can.includes(ability)) throw new Unplayable(`no ability ${ability}`);
  }

  rulesOf(request) {
    return new Rules(request.rules ?? this.settings.rules[0]);
  }

  hello() {
    const { rules, can } = this.settings;
    const players = TABLES.filter((size) => rules.some((claim) => !new Rules(claim).objection(size)));
    return { protocol: 1, name: "independent-js", version: "1.1", rules, players, can, language: "JavaScript" };
  }

  new(request) {
    for (const ability of ["stacks", "pools", "dealer"]) if (ability in request) this.need(ability);
    const seed = this.settings.ignoreSeed ? randomUUID() : (request.seed ?? "none");
    this.game = new Game(this.rulesOf(request), new Random(`cards ${seed}`), request);
    this.whim = new Random(`forced moves ${seed}`);
    this.noise = this.settings.noisy ? new Noise(this.game.seats) : null;
    return { state: this.state() };
  }

  deal(request) {
    if (request.hands) this.need("deal");
    const { hands, turned } = this.game.deal(request.hands && request);
    const made = this.playOn();
    return { dealer: this.game.dealer, hands: showHands(hands), turned, made, state: this.state() };
  }

  move({ seat, move }) {
    this.game.move(seat, move);
    const made = this.playOn();
    return { made, state: this.state(), echo: move };
  }

  rank(request) {
    this.need("rank");
    const ranking = new Ranking(this.rulesOf(request), request.trump);
    return { order: request.pairs.map(([first, second]) => ranking.compare(first, second)) };
  }

  view({ seat }) {
    this.need("view");
    if (!this.game.seats.includes(seat) || !this.isHuman(seat)) throw new Unplayable("the seat has no player");
    const view = new View(this.game, seat, this.noise).render();
    return { view: this.noise ? this.noise.addTo(view) : view };
  }

  isHuman(seat) {
    return this.settings.humans?.includes(seat) ?? true;
  }

  /** The move that is made unasked, or null if the engine waits. */
  ownMove() {
    const { game, settings: { forced, player } } = this;
    if (game.stage && !this.isHuman(game.stage.turn)) return game.forcedMove() ?? (player?.choose ?? chooseMove)(game);
    return forced === "makes" || (forced === "sometimes" && this.whim.below(3) > 0) ? game.forcedMove() : null;
  }

  /** Moves until a player is waited for, and returns the reply's `made` (9.13). */
  playOn() {
    const { game, settings } = this;
    const made = [];
    for (let move = this.ownMove(); move; move = this.ownMove()) {
      const seat = game.stage.turn;
      if (settings.made === "all" || !game.forcedMove()) made.push({ seat, move });
      game.move(seat, move);
    }
    return settings.made === "nothing" ? undefined : made;
  }

  state() {
    const { game } = this;
    const state = { phase: game.phase, stacks: [...game.stacks], pools: { ...game.pools } };
    state.rounds_played = game.roundsPlayed;
    if (game.stage) state.turn = game.stage.turn;
    if (game.hands) state.hands = showHands(game.hands); // between rounds, what the last one left
    if (this.settings.legal) {
      const { bets, others } = game.legal();
      state.legal = [...(bets ? showBets(bets) : []), ...others.reverse()];
    }
    if (game.phase === "over") Object.assign(state, { turn: null, winners: game.richest().slice(-1) });
    return state;
  }
}

module.exports = { Server };

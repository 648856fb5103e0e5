// `--player ID`: strategies for the computer players (9.13). `rules` is a rule set under which to try one.
"use strict";

const { randomInt } = require("node:crypto");
const { APP_PLAYERS } = require("./app_players.js");
const {
  atRandom, ownHand, playWithBonus, rivalsOf, ruleOfThumb, stakeUpTo, strengthOf, undealtCards, worthOfCard,
} = require("./tactics.js");

const SAMPLES = 10;
const ONE_PEEK_IN = 5;

/** The cards that everyone has seen go into a hand or stay there (2.13). */
function shownCards({ round, turned }) {
  const shown = round.events.flatMap(({ type, cards, set }) => (type === "showdown" ? set : (cards ?? [])));
  return new Set([turned, ...shown]);
}

/** Guesses at all the hands. The unseen cards are listed as they lie, but a fair shuffle forgets that order. */
function sampleHands(game) {
  const shown = shownCards(game);
  const known = game.hands.map((hand, seat) => hand.filter((card) => seat === game.stage.turn || shown.has(card)));
  const unseen = [...game.hands.flatMap((hand, seat) => hand.filter((card) => !known[seat].includes(card))),
    ...undealtCards(game)];
  return Array.from({ length: SAMPLES }, () => {
    const pack = game.random.shuffled(unseen);
    return known.map((cards, seat) => [...cards, ...pack.splice(0, game.hands[seat].length - cards.length)]);
  });
}

function monteCarlo(game) {
  if (game.phase === "ante") return ruleOfThumb(game);
  const samples = sampleHands(game);
  if (game.phase === "play") {
    return playWithBonus(game, (card) => samples.reduce((sum, hands) => sum + worthOfCard(game, hands, card), 0));
  }
  const mine = strengthOf(game, ownHand(game));
  const rivals = rivalsOf(game);
  const wins = samples.filter((hands) => rivals.every((seat) => strengthOf(game, hands[seat]) <= mine)).length;
  return stakeUpTo(game, wins - SAMPLES / 2, wins);
}

const beats = (game, seat) => game.ranking.compare(ownHand(game), game.hands[seat]) >= 0;

function knowsTheShowdown(game) {
  if (game.phase !== "bet") return ruleOfThumb(game);
  return rivalsOf(game).every((seat) => beats(game, seat)) ? stakeUpTo(game, 6, 20) : stakeUpTo(game, 0, 1);
}

function blocksTheOthers(game) {
  return game.phase === "play" ? playWithBonus(game, (card) => worthOfCard(game, game.hands, card)) : ruleOfThumb(game);
}

function leadsIntoTheStock(game) {
  if (game.phase !== "play") return atRandom(game, (bound) => game.random.below(bound));
  const undealt = undealtCards(game);
  return playWithBonus(game, (card) => Number(undealt.includes(game.stage.nextRank(card) + card[1])));
}

function glancesAtTheBettor(game) {
  const below = (bound) => game.random.below(bound);
  const bettor = game.phase === "bet" ? game.stage.bettors.at(-1) : undefined;
  if (bettor === undefined || bettor === game.stage.turn || below(ONE_PEEK_IN) > 0) return atRandom(game, below);
  return beats(game, bettor) ? stakeUpTo(game, 12, 40) : stakeUpTo(game, 0, 0);
}

// Mixed, so that an id does not tell whether its player peeks.
const PLAYERS = [
  {
    peeks: true, rules: { base: "historic" }, choose: blocksTheOthers,
    about: "Bets honestly, but in the play-out looks at the real hands to block them and to deny the next seat 31.",
  },
  {
    peeks: false, rules: { base: "modern" }, choose: (game) => atRandom(game, (bound) => game.random.below(bound)),
    about: "Moves at random, drawing from the game's seeded generator.",
  },
  {
    peeks: false, rules: { base: "historic" }, choose: monteCarlo,
    about: "Deals the unseen cards at random a few times, and makes the move that does best in those deals.",
  },
  {
    peeks: true, rules: { base: "historic" }, choose: glancesAtTheBettor,
    about: "Moves at random, but one time in five answers a bet after a look at the bettor's hand.",
  },
  {
    peeks: true, rules: { base: "boxed" }, choose: knowsTheShowdown,
    about: "Raises when its hand beats all the real hands still in, and otherwise risks one chip at most.",
  },
  {
    peeks: false, rules: { base: "boxed" }, choose: (game) => atRandom(game, (bound) => randomInt(bound)),
    about: "Moves at random, and ignores the seed.",
  },
  {
    peeks: true, rules: { base: "modern", options: { deal: "five" } }, choose: leadsIntoTheStock,
    about: "Looks at no other hand, but leads a card whose successor is undealt, and so keeps the lead.",
  },
  {
    peeks: false, rules: { base: "modern" }, choose: ruleOfThumb,
    about: "Bets by the size and rank of its own set, and plays by the ranks of its own cards, with no chance in it.",
  },
  ...APP_PLAYERS,
].map((player, i) => ({ id: `p${i + 1}`, ...player }));

module.exports = { PLAYERS };

// Strategies like those of the computer players in game apps (9.13). `rules` is a rule set under which to try one.
"use strict";

const { createHash } = require("node:crypto");
const {
  atRandom, ownHand, playWithBonus, rivalsOf, ruleOfThumb, stakeUpTo, strengthOf, worthOfCard,
} = require("./tactics.js");

const SAMPLES = 12;
const MOST_STAKED = 10;

const anyBelow = (bound) => Math.floor(Math.random() * bound);
const movesSoFar = (game) => game.round.events.filter(({ type }) => type === "move");

/** What the seat to move has seen (2.13): the cards that it can place in each hand, and those that it cannot place. */
function memoryOf(game) {
  const holders = new Map();
  const gone = new Set();
  for (const { type, seat, verb, words, card, cards, set } of game.round.events) {
    if (verb === "play") gone.add(words[0]);
    else if (type === "missing") gone.add(card);
    else for (const shown of set ?? cards ?? []) holders.set(shown, seat);
  }
  if (game.rules.dealerHoldsTurned) holders.set(game.turned, game.dealer);
  else gone.add(game.turned);
  for (const card of ownHand(game)) holders.set(card, game.stage.turn);
  const live = game.freshPack().filter((card) => !gone.has(card));
  return {
    known: game.seats.map((seat) => live.filter((card) => holders.get(card) === seat)),
    unseen: live.filter((card) => !holders.has(card)),
  };
}

/** Fills each hand to its real size with cards drawn from `source`. */
function guessHands(game, known, source, below) {
  const rest = [...source];
  return known.map((cards, seat) => {
    const hand = [...cards];
    while (hand.length < game.hands[seat].length) hand.push(...rest.splice(below(rest.length), 1));
    return hand;
  });
}

/** Bets by the odds that the pot offers, and plays the card whose worst case is best. */
function chooseByGuesses(game, known, source, below) {
  const guesses = Array.from({ length: SAMPLES }, () => guessHands(game, known, source, below));
  if (game.phase === "play") {
    const few = guesses.slice(0, 3);
    return playWithBonus(game, (card) => Math.min(...few.map((hands) => worthOfCard(game, hands, card))));
  }
  const mine = strengthOf(game, ownHand(game));
  const rivals = rivalsOf(game);
  const wins = guesses.filter((hands) => rivals.every((seat) => strengthOf(game, hands[seat]) <= mine));
  const chance = wins.length / SAMPLES;
  const worth = Math.min(MOST_STAKED, Math.round(chance * (game.pools[game.rules.stakePool] + 4)));
  return stakeUpTo(game, chance > 0.5 ? worth : 0, worth);
}

function samplesTheUnseen(game) {
  if (game.phase === "ante") return ruleOfThumb(game);
  const { known, unseen } = memoryOf(game);
  return chooseByGuesses(game, known, unseen, anyBelow);
}

function redealsTheRealCards(game) {
  if (game.phase === "ante") return ruleOfThumb(game);
  const { known, unseen } = memoryOf(game);
  const held = new Set(game.hands.flat());
  return chooseByGuesses(game, known, unseen.filter((card) => held.has(card)), (bound) => game.random.below(bound));
}

function countsCards(game) {
  if (game.phase === "ante") return ruleOfThumb(game);
  const { known, unseen } = memoryOf(game);
  const outside = [...unseen, ...game.othersAfter(game.stage.turn).flatMap((seat) => known[seat])];
  if (game.phase === "play") {
    return playWithBonus(game, (card) => Number(!outside.includes(game.stage.nextRank(card) + card[1])));
  }
  const set = game.ranking.setOf(ownHand(game));
  const isHigher = ([card]) => game.ranking.height(card) > game.ranking.height(set[0]);
  const threats = game.ranking.groups(outside).filter((group) =>
    group.length > set.length + 1 || (group.length >= set.length && isHigher(group)));
  const worth = Math.max(0, 3 * set.length - Math.floor(threats.length / 2));
  return stakeUpTo(game, worth - 2, worth);
}

/** Its dice are a hash of what it knows, so that a saved game goes on in the same way. */
function bluffsWhenLosing(game) {
  if (game.phase === "ante") return ruleOfThumb(game);
  const moves = movesSoFar(game);
  const story = [[...ownHand(game)].sort(), game.turned, game.stacks, moves.map(({ verb }) => verb)];
  const [mood, ...dice] = createHash("sha1").update(JSON.stringify(story)).digest();
  if (game.phase === "play") return mood < 64 ? atRandom(game, (bound) => dice.pop() % bound) : ruleOfThumb(game);
  const richer = game.stacks.filter((chips) => chips > game.stacks[game.stage.turn]).length;
  const raises = moves.filter(({ verb }) => verb === "bet").length;
  return mood < 40 + 30 * richer - 25 * raises ? stakeUpTo(game, 5, 7) : ruleOfThumb(game);
}

function catchesUp(game) {
  if (game.phase !== "bet") return ruleOfThumb(game);
  const wealth = (seat) => game.stacks[seat] + game.stage.stakes[seat];
  const [leader] = rivalsOf(game).sort((a, b) => wealth(b) - wealth(a));
  if (leader === undefined || wealth(leader) - wealth(game.stage.turn) < 8) return ruleOfThumb(game);
  const isAhead = game.ranking.compare(ownHand(game), game.hands[leader]) > 0;
  return isAhead ? stakeUpTo(game, MOST_STAKED, 2 * MOST_STAKED) : stakeUpTo(game, 0, 0);
}

function avoidsLostPools(game) {
  if (game.phase !== "ante") return ruleOfThumb(game);
  const { stage, rules } = game;
  const isLost = (pool) => game.othersAfter(stage.turn)
    .some((seat) => stage.claims(pool).some((ranks) => stage.shows(seat, pool, ranks)));
  const affordable = Math.floor(game.means(stage.turn) / rules.ante_chips);
  return ["ante", ...rules.antePools.filter((pool) => !isLost(pool)).slice(0, affordable).sort()].join(" ");
}

// Mixed, so that an id does not tell whether its player peeks.
const APP_PLAYERS = [
  {
    peeks: false, rules: { base: "modern" }, choose: countsCards,
    about: "Remembers every card shown, played or called for in vain, and bets and leads by what may still be out.",
  },
  {
    peeks: true, rules: { base: "historic" }, choose: redealsTheRealCards,
    about: "Samples the other hands, but from the cards that they really hold, and never from the undealt ones.",
  },
  {
    peeks: true, rules: { base: "boxed" }, choose: catchesUp,
    about: "Plays fairly until it is eight chips behind, and then bets with a look at the richest rival's hand.",
  },
  {
    peeks: false, rules: { base: "historic" }, choose: samplesTheUnseen,
    about: "Samples the other hands from all the cards that it cannot place, ignoring the seed, and bets by pot odds.",
  },
  {
    peeks: true, rules: { base: "historic", options: { ante: "chosen" } }, choose: avoidsLostPools,
    about: "Bets and plays fairly, but pays into no pool whose cards lie in another hand.",
  },
  {
    peeks: false, rules: { base: "boxed" }, choose: bluffsWhenLosing,
    about: "Bluffs more as it falls behind, by a hash of its own hand and the public moves.",
  },
];

module.exports = { APP_PLAYERS };

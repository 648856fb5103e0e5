// The parts that the strategies of players.js are made of. None looks at a hidden card unless it is handed one.
"use strict";

const WEIGHT_OF_SET_SIZE = 20; // more than the height of any card

/** Sorted, so that no choice depends on the order of the deal. */
function choicesOf(game) {
  const { bets, others } = game.legal();
  return { bets, others: [...others].sort() };
}

const ownHand = (game) => game.hands[game.stage.turn];
const rivalsOf = (game) => game.stage.stillIn.filter((seat) => seat !== game.stage.turn);

/** The first of the items with the highest score. */
function bestOf(items, scoreOf) {
  const scores = items.map(scoreOf);
  return items[scores.indexOf(Math.max(...scores))];
}

/** A quick measure of a hand's best set, which ignores tie-breaks. */
function strengthOf(game, hand) {
  const counts = {};
  let strength = 0;
  for (const card of hand) {
    counts[card[0]] = (counts[card[0]] ?? 0) + 1;
    strength = Math.max(strength, counts[card[0]] * WEIGHT_OF_SET_SIZE + game.ranking.height(card));
  }
  return strength;
}

/** Raises up to one stake and calls up to another. Both are finite, so the betting ends even under `debt`. */
function stakeUpTo(game, raiseTo, callTo) {
  const { bets, others } = choicesOf(game);
  if (bets && bets[0] <= raiseTo) return `bet ${Math.min(bets[1], bets[0] + 1, raiseTo)}`;
  if (others.includes("call") && game.stage.highest <= callTo) return "call";
  return others.includes("pass") ? "pass" : (others[0] ?? `bet ${bets[0]}`);
}

function betOnOwnHand(game) {
  const set = game.ranking.setOf(ownHand(game));
  const worth = 3 * (set.length - 1) + (game.ranking.height(set[0]) > 9 ? 1 : 0);
  return stakeUpTo(game, worth - 2, worth);
}

/** Names its longest suit, and plays its lowest card; in the count to 31 its highest. */
function ownValueOf(game, move) {
  const [verb, word] = move.split(" ");
  if (verb === "suit") return ownHand(game).filter((card) => card[1] === word).length;
  if (verb === "pass") return 0;
  return game.ranking.height(word) * (game.rules.play_out === "thirty-one" ? 1 : -1);
}

/** Pays into the pools that hold chips from earlier, and into as few others as it can. */
function anteOnRichPools(game) {
  const gain = (pool) => game.pools[pool] - 0.5 + (pool === "king" ? 1 : 0);
  return bestOf(choicesOf(game).others, (move) => move.split(" ").slice(1).reduce((sum, pool) => sum + gain(pool), 0));
}

function ruleOfThumb(game) {
  if (game.phase === "ante") return anteOnRichPools(game);
  if (game.phase === "bet") return betOnOwnHand(game);
  return bestOf(choicesOf(game).others, (move) => ownValueOf(game, move));
}

/** `below(n)` draws a whole number under n. Raising is the rarer choice, so that the betting ends. */
function atRandom(game, below) {
  const { bets, others } = choicesOf(game);
  if (!bets || (others.length > 0 && below(4) > 0)) return others[below(others.length)];
  return `bet ${Math.min(bets[1], bets[0] + below(3))}`;
}

/** What a card is worth if the hands are these: it should shut others out, and not hand the next seat 31. */
function worthOfCard(game, hands, card) {
  const { stage, rules } = game;
  const next = stage.nextRank(card);
  const totalWith = (held) => stage.total + stage.value(card) + stage.value(held);
  const follows = rules.play_out === "thirty-one"
    ? (held) => totalWith(held) <= 31
    : (held) => held[0] === next && (held[1] === card[1] || rules.play_out === "stops-in-turn");
  const others = game.othersAfter(stage.turn);
  const givesAway = rules.play_out === "thirty-one" && hands[others[0]].some((held) => totalWith(held) === 31);
  return others.filter((seat) => !hands[seat].some(follows)).length - (givesAway ? others.length : 0);
}

/** The move with the best `bonusOf(card)`, and among equals the one that the rule of thumb likes. */
function playWithBonus(game, bonusOf) {
  const scoreOf = (move) => (move.startsWith("play") ? 100 * bonusOf(move.slice(5)) : 0) + ownValueOf(game, move);
  return bestOf(choicesOf(game).others, scoreOf);
}

function undealtCards(game) {
  const dealt = new Set([...game.round.hands.flat(), game.turned]);
  return game.freshPack().filter((card) => !dealt.has(card));
}

module.exports = {
  atRandom, ownHand, playWithBonus, rivalsOf, ruleOfThumb, stakeUpTo, strengthOf, undealtCards, worthOfCard,
};

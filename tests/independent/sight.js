// All that a seat may know (2.13), as plain facts from which the shapes are built.
"use strict";

const { View, sorted } = require("./view.js");

/** The boxed game has every best set shown once the betting is over. */
function openSet(game, seat) {
  const dealt = game.round?.hands[seat] ?? [];
  const isOpen = game.rules.base === "boxed" && !["ante", "bet"].includes(game.phase) && dealt.length > 0;
  return isOpen ? sorted(game.ranking.setOf(dealt)) : null;
}

function publicEvent(view, room, event) {
  const { type, seat = null, verb, words, card, cards, chips = null } = event;
  return {
    ...room.stampOf(event),
    type: verb ?? type.replace(" ", "_"),
    seat,
    cards: verb === "play" ? [...words] : sorted(cards ?? (card ? [card] : [])),
    chips: verb === "bet" ? Number(words[0]) : chips,
    text: view.describe(event),
  };
}

/** While pools are chosen nobody has seen the cards (2.3), so not even the turned one is sent. */
function beforeTheTurn(sight, game) {
  const faceDown = (event) => ({ ...event, cards: [], text: `Seat ${event.seat} deals.` });
  return {
    ...sight,
    turned: null,
    trump: null,
    players: sight.players.map((player) => ({ ...player, shown: [] })),
    unseen: sorted(game.freshPack().filter((card) => !sight.hand.includes(card))),
    events: sight.events.map((event) => (event.type === "deal" ? faceDown(event) : event)),
  };
}

function sightOf(room, seat) {
  const { game } = room;
  const view = new View(game, seat);
  const table = view.table();
  const { legal, unseen, best_set } = view.you();
  const players = table.players.map((player) => ({
    seat: player.seat,
    user: room.users[player.seat],
    isMe: player.seat === seat,
    chips: player.chips,
    stake: player.stake,
    held: player.cards_held,
    folded: player.folded,
    shown: player.known_cards,
    openSet: openSet(game, player.seat),
  }));
  const sight = {
    seat,
    me: room.users[seat],
    base: game.rules.base,
    phase: game.phase,
    round: game.round?.number ?? 0,
    dealer: table.dealer,
    turn: table.turn,
    turned: table.turned,
    trump: table.trump,
    pools: Object.fromEntries(Object.entries(table.pools).filter(([, chips]) => chips > 0)),
    highest: table.betting?.highest ?? 0,
    pile: table.play_out?.pile ?? [],
    count: table.play_out?.count ?? null,
    players,
    hand: [...view.handOf(seat)], // in the order in which the seat picked its cards up
    bestSet: best_set,
    moves: legal?.moves ?? [],
    bet: legal?.bet ?? null,
    unseen,
    events: view.events.map((event) => publicEvent(view, room, event)),
  };
  return game.phase === "ante" ? beforeTheTurn(sight, game) : sight;
}

module.exports = { sightOf };

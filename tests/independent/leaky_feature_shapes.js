// Views in which one added feature, such as a hint or an undo button, breaks 2.13.
// `rules` is a rule set under which it shows.
"use strict";

const { randomInt, randomUUID } = require("node:crypto");
const { faceAs, idAs, maybe, stampAs, tag } = require("./encodings.js");
const { base64, cardAs, hex, jumbled, keyed, nanoid, shuffled, timeAs, times } = require("./formats.js");
const { newRows } = require("./room.js");
const { nameCard, sorted } = require("./view.js");

const realHand = (room, seat) => sorted(room.game.hands?.[seat] ?? []);
const isRunning = (sight) => ["bet", "play"].includes(sight.phase);

/** The part of a view that gives nothing away. */
const tableOf = (sight, write) => ({
  phase: sight.phase, turn: sight.turn, pools: sight.pools, turned: maybe(sight.turned, write),
  hand: sorted(sight.hand).map(write),
  players: sight.players.map(({ user, chips, held }) => ({ id: user.id, name: user.name, chips, held })),
});

const preloadedFaces = {
  rules: { base: "boxed", options: { deal: "five" } },
  about: "A page preloads the picture of every card that was dealt, so the others are known to be undealt.",
  render(sight, room) {
    const picture = (card) => `/static/${cardAs.file(card)}.webp?v=${timeAs.seconds(room.opened)}`;
    const dealt = sorted(room.game.round?.hands.flat() ?? []);
    const head = tag("head", {}, tag("meta", { name: "csrf", content: nanoid(32) }),
      dealt.map((card) => `<link rel="preload" as="image" href="${picture(card)}">`));
    return tag("html", {}, head, tag("body", { "data-table": room.id, "data-now": Date.now() },
      sight.players.map(({ user, chips, held }) => tag("p", {}, `${user.name}: ${chips} chips, ${held} cards`)),
      sorted(sight.hand).map((card) => `<img src="${picture(card)}">`)));
  },
};

const maskMissesTens = {
  rules: { base: "modern" },
  about: "The server's log is sent with its cards starred out, by a pattern that expects one letter and misses tens.",
  render(sight, room) {
    const mask = (text) => text.replace(/\b[2-9JQKA][♣♦♥♠]/g, "**");
    const dealt = (room.game.round?.hands ?? []).map((hand, seat) => mask(
      `${timeAs.sql(sight.events[0].at)} INFO [${room.users[seat].token.slice(0, 8)}] seat ${seat} receives ${
        hand.map(cardAs.symbol).sort().join(" ")}`));
    return {
      requestId: randomUUID(), ...tableOf(sight, cardAs.symbol),
      console: [`${timeAs.sql(room.opened)} INFO table ${room.row} opened`, ...dealt].join("\n"),
    };
  },
};

const foldedSpectator = {
  rules: { base: "historic" },
  about: "A seat that has left the betting gets the spectators' feed, with all hands, until the play-out begins.",
  render(sight, room) {
    const isWatching = sight.phase === "bet" && sight.players[sight.seat].folded;
    const seats = keyed(sight.players, ({ seat, user, isMe, chips, held }) => [user.sid, {
      seat, nick: user.name, chips,
      cards: isMe || isWatching ? realHand(room, seat).map(cardAs.index) : times(held, () => -1),
    }]);
    const message = { phase: sight.phase, pools: sight.pools, trump: sight.trump, seats: jumbled(seats) };
    const timetoken = `${Date.now()}${randomInt(1000, 9999)}`;
    return { t: { t: timetoken, r: 12 }, m: [{ c: room.code, i: sight.me.id, d: message }] };
  },
};

const undoSnapshot = {
  rules: { base: "historic" },
  about: "Just after a raise, the undo record holds the raiser's row as it was stored, with the hand.",
  render(sight, room) {
    const bets = sight.events.filter(({ type }) => type === "bet");
    const isRaise = sight.phase === "bet" && bets.length > 1 && bets.at(-1) === sight.events.at(-1);
    const record = ({ id, at, seat }) => ({
      actionId: id, until: at + 5000,
      restore: base64(JSON.stringify({ _id: room.users[seat].mongo, cards: realHand(room, seat) })),
    });
    return {
      type: "STATE_SYNC", meta: { id: nanoid(21), sent: Date.now() },
      payload: { present: tableOf(sight, String), undo: isRaise ? record(bets.at(-1)) : null },
    };
  },
};

const safeLeadHint = {
  rules: { base: "modern", options: { deal: "five" } },
  about: "At a lead, the tooltip of each own card says whether it would stop the run, which is read from the hands.",
  render(sight, room) {
    const { stage } = room.game;
    const isLead = sight.phase === "play" && sight.turn === sight.seat && stage.due?.length === 0;
    const advice = (card) => (isLead && stage.successors(card).length === 0 ? " and keep the lead" : "");
    const actions = sight.moves.filter((move) => move.startsWith("play")).map((move) => ({
      name: move, method: "POST", href: `/tables/${room.code}/moves?once=${hex(8)}`,
      title: `Play ${nameCard(move.slice(5))}${advice(move.slice(5))}`,
    }));
    return {
      class: ["table"], properties: { ...tableOf(sight, cardAs.object), asOf: timeAs.iso(Date.now()) }, actions,
      links: [{ rel: ["self"], href: `/tables/${room.code}` }],
    };
  },
};

const suitGaps = {
  rules: { base: "modern" },
  about: "The server lays out each hand with a gap between suits, and the gaps stay when the cards are face down.",
  render(sight, room) {
    const sprites = sight.players.flatMap(({ seat, isMe }) => {
      const hand = realHand(room, seat).sort((a, b) => a[1].localeCompare(b[1]));
      const gapsBefore = (i) => new Set(hand.slice(0, i + 1).map((card) => card[1])).size - 1;
      return hand.map((card, i) =>
        ({ frame: isMe ? cardAs.suitFirst(card) : "back", x: 40 + 22 * i + 6 * gapsBefore(i), y: 60 + 110 * seat }));
    });
    return {
      snapshot: hex(6), time: Date.now(), scene: sight.phase, sprites,
      labels: sight.players.map(({ user, chips }) => ({ netId: user.row, text: `${user.name} (${chips})` })),
    };
  },
};

const nearMissTicker = {
  rules: { base: "modern" },
  about: "The commentary consoles a seat that holds two of the three cards for the sequence, which nobody has shown.",
  render(sight, room) {
    const needed = isRunning(sight) ? [..."789"].map((rank) => rank + sight.turned[1]) : [];
    const isClose = ({ seat }) => needed.filter((card) => room.game.round.hands[seat]?.includes(card)).length === 2;
    const line = (at, text) => ({ key: nanoid(12), text: `${timeAs.clock(at)} ${text}` });
    const ticker = [
      ...sight.players.filter((player) => needed.length > 0 && isClose(player))
        .map(({ user }) => line(sight.events[0].at, `So close! ${user.name} just misses the sequence.`)),
      ...sight.events.slice(-5).map(({ at, text }) => line(at, text)),
    ];
    return { event: "table.updated", table: room.id, at: room.updated, data: { ...tableOf(sight, String), ticker } };
  },
};

const livePoints = {
  rules: { base: "historic" },
  about: "In the play-out, the scoreboard adds up the points that are left in each hand.",
  render(sight, room) {
    const points = (card) => (card[0] === "A" ? 1 : Number(card[0]) || 10);
    const left = (seat) => realHand(room, seat).reduce((sum, card) => sum + points(card), 0);
    const rows = sight.players.map(({ seat, user, chips, held }) =>
      [user.row, user.name, chips, held, sight.phase === "play" ? left(seat) : 0, timeAs.sql(room.updated)].join(","));
    return {
      code: 200, trace: `00-${hex(16)}-${hex(8)}-01`, ts: Date.now(), count: sight.count,
      cards: sorted(sight.hand).map(faceAs.hundreds), board: ["id,name,chips,cards,pts,seen", ...rows].join("\n"),
    };
  },
};

const currentPlayerCaption = {
  rules: { base: "boxed" },
  about: "The betting caption is filled in from `currentPlayer`, which is the seat to speak and not the viewer.",
  render(sight, room) {
    const set = sight.phase === "bet" ? room.game.ranking.setOf(realHand(room, sight.turn)) : null;
    const caption = set ? { key: "bet.your_set", count: set.length, rank: cardAs.object(set[0]).rank } : null;
    const game = { id: idAs.cuid(room, "game"), ...tableOf(sight, cardAs.constant), caption };
    return { data: { game }, extensions: { requestId: idAs.ulid(room, newRows(), Date.now()), at: Date.now() } };
  },
};

const analyticsBeacon = {
  rules: { base: "historic" },
  about: "Each pass in the betting adds a tracking address for all to load, with the size of the set that passed.",
  render(sight, room) {
    const beacon = ({ id, at, seat }) => `https://stats.poch.example/collect?${new URLSearchParams({
      en: "pass", eid: id, uid: room.users[seat].row, tm: at,
      ep: JSON.stringify({ seat, tier: room.game.ranking.setOf(realHand(room, seat)).length }),
    })}`;
    const passes = sight.phase === "bet" ? sight.events.filter(({ type }) => type === "pass") : [];
    return {
      ok: true, session: sight.me.token, serverTime: stampAs.float(Date.now()),
      result: tableOf(sight, faceAs.zeroForTen), beacons: passes.map(beacon),
    };
  },
};

const topOfStock = {
  rules: { base: "modern", options: { deal: "five" } },
  about: "Every pile is written by one function, which names the top card even of the face-down stock.",
  render(sight, room) {
    const { game } = room;
    const dealt = game.round ? [...game.round.hands.flat(), game.round.turned] : game.freshPack();
    const pile = (name, cards, faceUp) =>
      ({ guid: idAs.hex(room, name, 8), name, size: cards.length, faceUp, top: maybe(cards.at(-1), cardAs.index) });
    const piles = [
      pile("stock", game.freshPack().filter((card) => !dealt.includes(card)), false), pile("played", sight.pile, true),
    ];
    return { saved: timeAs.dotNet(room.updated), ...tableOf(sight, cardAs.index), piles: shuffled(piles) };
  },
};

const oldDealerKey = {
  rules: { base: "modern" },
  about: "A cached permission to read the dealer's row outlives the round, so the last dealer sees the new one's hand.",
  render(sight, room) {
    const dealerBefore = room.game.roundBefore?.events[0].seat;
    const mayRead = ({ seat, isMe }) => isMe || (seat === sight.dealer && sight.seat === dealerBefore);
    const record = (player) => ({
      collectionName: "seats", id: idAs.hex(room, player.seat, 15), updated: timeAs.sql(room.updated),
      name: player.user.name, chips: player.chips, button: player.seat === sight.dealer,
      cards: mayRead(player) ? realHand(room, player.seat).map(cardAs.glyph).join("") : "",
    });
    return { page: 1, totalItems: sight.players.length, items: shuffled(sight.players.map(record)), etag: hex(8) };
  },
};

module.exports = {
  analyticsBeacon, currentPlayerCaption, foldedSpectator, livePoints, maskMissesTens, nearMissTicker, oldDealerKey,
  preloadedFaces, safeLeadHint, suitGaps, topOfStock, undoSnapshot,
};

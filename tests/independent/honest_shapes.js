// Views that keep to 2.13. Each `render` takes the seat's sight and the room.
"use strict";

const { createCipheriv, createHash, randomBytes, randomInt, randomUUID } = require("node:crypto");
const { gzipSync } = require("node:zlib");
const {
  base64, bitmask, cardAs, hex, jumbled, keyed, nanoid, shuffled, timeAs, times,
} = require("./formats.js");
const { newRows } = require("./room.js");
const { sorted } = require("./view.js");

const TURN_MS = 30000;
const SEALED_BYTES = 512;
const ODDS_SAMPLES = 20;

const digest = (kind, text) => createHash(kind).update(text).digest("hex");

const boardgameIo = {
  rules: { base: "boxed" },
  about: "A boardgame.io sync with other hands as nulls, an action log, and the boxed sets open after the betting.",
  render(sight, room) {
    const G = {
      players: keyed(sight.players, (player) => [player.seat, {
        hand: player.isMe ? sight.hand.map(cardAs.object) : times(player.held, () => null),
        chips: player.chips, bet: player.stake, folded: player.folded, meld: player.openSet?.map(cardAs.object),
      }]),
      board: sight.pools,
      trumpCard: sight.turned && cardAs.object(sight.turned),
      discard: sight.pile.map(cardAs.object),
    };
    const ctx = {
      numPlayers: sight.players.length, turn: room.version, currentPlayer: String(sight.turn ?? 0), phase: sight.phase,
      playOrder: sight.players.map(({ seat }) => String(seat)), activePlayers: null,
    };
    const log = sight.events.map(({ type, seat, cards, chips, at }, i) => ({
      action: { type: "GAME_EVENT", payload: { type, args: [chips, ...cards.map(cardAs.object)], playerID: seat } },
      _stateID: i,
      metadata: { ts: at },
    }));
    const filteredMetadata = sight.players.map(({ seat, user }) => ({ id: seat, name: user.name, isConnected: true }));
    const state = { G, ctx, plugins: { random: {}, log: { data: {} } }, _undo: [], _redo: [], _stateID: room.version };
    return ["sync", room.code, { state, log, filteredMetadata }];
  },
};

const colyseus = {
  rules: { base: "modern" },
  about: "A Colyseus room: players by session id, and every held card under a random alias, with no face if hidden.",
  render(sight, room) {
    const { aliases } = room.deal;
    const cardsOf = (player) => (room.game.hands?.[player.seat] ?? [])
      .map((card) => {
        const faceUp = player.isMe || player.shown.includes(card);
        return { id: aliases[card], faceUp, ...(faceUp && cardAs.numbers(card)) };
      })
      .sort((a, b) => (a.id < b.id ? -1 : 1)); // so that a card's place tells nothing
    const players = keyed(shuffled(sight.players), (player) => [player.user.sid.slice(0, 9), {
      name: player.user.name, seat: player.seat, chips: player.chips, bet: player.stake, latency: randomInt(18, 24),
      cards: cardsOf(player),
    }]);
    return {
      roomId: room.code,
      sessionId: sight.me.sid.slice(0, 9),
      reconnectionToken: `${room.code}:${sight.me.token}`,
      state: {
        players, phase: sight.phase, pots: sight.pools, elapsedTime: Date.now() - room.opened,
        currentTurn: room.users[sight.turn]?.sid.slice(0, 9) ?? "",
        trump: sight.turned && cardAs.numbers(sight.turned),
        table: sight.pile.map((card) => ({ id: aliases[card], faceUp: true, ...cardAs.numbers(card) })),
      },
    };
  },
};

const socketIo = {
  rules: { base: "historic" },
  about: "Raw Socket.IO frames, with JSON inside strings, recovery offsets, and a ping or a lobby count now and then.",
  render(sight, room) {
    const emit = (...args) => `42/poch,${JSON.stringify(args)}`;
    const seats = sight.players.map(({ user, chips, held, stake }) => ({ id: user.sid, chips, cards: held, stake }));
    return [
      `40/poch,${JSON.stringify({ sid: sight.me.sid, pid: sight.me.token.slice(0, 20) })}`,
      ...sight.events.slice(-8)
        .map(({ text, at, push }) => emit("chat:system", { msg: text, t: at }, push.slice(4, 11))),
      ...(randomInt(4) === 0 ? ["2"] : []),
      emit("game:update", { room: room.code, phase: sight.phase, seats, pots: sight.pools, toAct: sight.turn }),
      emit("hand", sight.hand.map(cardAs.suitFirst), sight.turned && cardAs.suitFirst(sight.turned)),
      ...(sight.turn === sight.seat ? [emit("yourTurn", sight.moves, sight.bet, room.updated + TURN_MS)] : []),
      ...(randomInt(10) === 0 ? [emit("lobby:online", randomInt(40, 44))] : []),
    ];
  },
};

/** Firebase stores neither nulls nor empty branches, and sends keys in order. */
function asTree(value) {
  if (value === null || typeof value !== "object") return value ?? undefined;
  const branches = Object.keys(value).sort().map((key) => [key, asTree(value[key])])
    .filter(([, branch]) => branch !== undefined);
  return branches.length > 0 ? Object.fromEntries(branches) : undefined;
}

const firebase = {
  rules: { base: "boxed", options: { deal: "five" } },
  about: "A Firebase tree: a log under push ids, presence by uid, and only the seat's own private branch.",
  render(sight, room) {
    const tree = {
      meta: { createdAt: room.opened, host: room.users[0].sid, status: sight.phase, round: sight.round },
      members: keyed(sight.players, ({ user, seat, chips, held, openSet }) =>
        [user.sid, { seat, chips, cardCount: held, displayName: user.name, set: openSet?.join(",") }]),
      presence: keyed(sight.players, ({ user }) => [user.sid, { online: true, seen: Date.now() - randomInt(5000) }]),
      board: { ...sight.pools, turned: sight.turned, turn: room.users[sight.turn]?.sid },
      log: keyed(sight.events, ({ push, type, seat, cards, chips, at }) =>
        [push, { type, by: room.users[seat]?.sid, cards, chips, ts: at }]),
      private: { [sight.me.sid]: { hand: keyed(sight.hand, (card) => [card, true]) } },
    };
    return { t: "d", d: { a: "d", b: { p: `games/${room.code}`, d: asTree(tree) } } };
  },
};

const relay = {
  rules: { base: "modern", options: { deal: "five" } },
  about: "A Relay query with global ids, cursors, tracing, and a FORBIDDEN error for each hand but the viewer's.",
  render(sight, room) {
    const globalId = (type, id) => base64(`${type}:${id}`);
    const card = (code) => ({ __typename: "Card", id: globalId("Card", code), name: cardAs.constant(code) });
    const seats = sight.players.map(({ user, isMe, chips, held, shown }) => ({
      cursor: base64(`cursor:v2:${user.row}`),
      node: {
        __typename: "Player", id: globalId("Player", user.row), login: user.name, chips, handSize: held,
        hand: isMe ? sight.hand.map(card) : null, revealed: shown.map(card),
      },
    }));
    const errors = sight.players.filter(({ isMe }) => !isMe).map(({ seat }) => ({
      message: "Not authorized to access Player.hand",
      path: ["game", "players", "edges", seat, "node", "hand"],
      extensions: { code: "FORBIDDEN", traceId: hex(8) },
    }));
    const game = {
      id: globalId("Game", room.id), phase: sight.phase.toUpperCase(), updatedAt: timeAs.iso(room.updated),
      trumpCard: sight.turned && card(sight.turned), pile: sight.pile.map(card),
      pools: Object.entries(sight.pools).map(([kind, chips]) => ({ kind: kind.toUpperCase(), chips })),
      players: { edges: seats, pageInfo: { hasNextPage: false, endCursor: seats.at(-1).cursor } },
    };
    return {
      data: { viewer: { id: globalId("Player", sight.me.row), actions: sight.moves, betRange: sight.bet }, game },
      errors: shuffled(errors), // resolvers finish in any order
      extensions: { tracing: { startTime: timeAs.iso(Date.now()), duration: randomInt(4e5, 9e6) } },
    };
  },
};

const reduxStore = {
  rules: { base: "historic", options: { board: "cluny" } },
  about: "A hydrated Redux store with keys in any order, a card counter, and odds sampled from the unseen cards.",
  render(sight, room) {
    const rivals = sight.players.filter(({ isMe, folded, held }) => !isMe && !folded && held > 0);
    const winsOnce = () => {
      const pack = shuffled(sight.unseen);
      return rivals.every(({ held, shown }) =>
        room.game.ranking.compare(sight.hand, [...shown, ...pack.splice(0, held - shown.length)]) >= 0);
    };
    const odds = sight.phase === "bet" && sight.hand.length > 0
      ? times(ODDS_SAMPLES, winsOnce).filter(Boolean).length / ODDS_SAMPLES
      : null;
    const entities = keyed(sight.players, ({ user, seat, chips, held, folded }) =>
      [user.mongo, jumbled({ _id: user.mongo, seat, chips, held, folded, elo: user.rating, __v: room.version })]);
    const initialState = jumbled({
      players: { ids: room.users.map(({ mongo }) => mongo), entities: jumbled(entities) },
      table: jumbled({ phase: sight.phase, pools: jumbled(sight.pools), trump: sight.trump, count: sight.count }),
      hand: { cards: sight.hand.map(cardAs.file), label: sight.bestSet, odds },
      tracker: { unseen: shuffled(sight.unseen).map(cardAs.file), played: sight.pile.map(cardAs.file) },
      toasts: sight.events.slice(-3).map(({ id, text, at }) => ({ id, text, when: timeAs.ago(at) })),
      experiments: { chipAnimation: sight.me.avatar % 2 === 0 ? "control" : "b" },
    });
    return { props: { pageProps: { initialState }, __N_SSP: true }, page: "/table/[id]", query: { id: room.code } };
  },
};

const liveView = {
  rules: { base: "historic", options: { play_out: "stops-in-turn" } },
  about: "A Phoenix LiveView message: numbered slots, static parts, and cards as Unicode glyphs.",
  render(sight, room) {
    const rows = sight.players.map(({ user, chips, held, shown }) => [
      `player-${user.row}`, user.name, String(chips),
      shown.map(cardAs.glyph).join("") + "🂠".repeat(held - shown.length),
    ]);
    const cards = sorted(sight.hand).map((card) => [room.deal.aliases[card], cardAs.glyph(card)]);
    const pools = Object.entries(sight.pools).map(([pool, chips]) => [pool, String(chips)]);
    const lines = sight.events.slice(-5).map(({ at, text }) => [timeAs.clock(at), text]);
    const rendered = {
      0: sight.phase,
      1: { d: rows, s: ['<li id="', '">', " <b>", "</b> ", "</li>"] },
      2: { d: cards, s: ['<a id="', '">', "</a>"] },
      3: sight.turned ? cardAs.glyph(sight.turned) : "",
      4: { d: pools, s: ["<dt>", "</dt><dd>", "</dd>"] },
      5: { d: lines, s: ["<p><time>", "</time> ", "</p>"] },
      t: sight.turn === sight.seat ? "Your turn · Poch" : `Poch · ${room.code}`,
    };
    const topic = `lv:phx-${sight.me.sid.slice(0, 16)}`;
    return ["4", String(room.version + randomInt(4, 7)), topic, "phx_reply", { status: "ok", response: { rendered } }];
  },
};

const htmlPage = {
  rules: { base: "boxed" },
  about: "A German page from the server, with a masked CSRF token, a nonce, cards tilted at random, and open sets.",
  render(sight, room) {
    const picture = (name, alt) => `<img src="/karten/${name}.svg" alt="${alt}" style="rotate:${randomInt(-3, 4)}deg">`;
    const front = (card) => picture(cardAs.file(card), cardAs.german(card));
    const seats = sight.players.map(({ user, isMe, chips, held, openSet }) => [
      `<section id="spieler_${user.row}"><h2>${user.name}</h2><span class="chips">${chips}</span>`,
      isMe ? sight.hand.map(front).join("") : times(held, () => picture("back", "verdeckt")).join(""),
      openSet ? `<p>Kunststück: ${openSet.map(cardAs.german).join(", ")}</p>` : "",
      "</section>",
    ].join(""));
    return [
      `<!DOCTYPE html><html lang="de"><head><meta name="csrf-token" content="${nanoid(43)}">`,
      `<script nonce="${nanoid(22)}" src="/app.js?v=${room.opened}"></script></head><body data-phase="${sight.phase}">`,
      ...seats,
      `<ul id="pot">${Object.entries(sight.pools).map(([pool, chips]) => `<li>${pool}: ${chips}</li>`).join("")}</ul>`,
      `<div id="trumpf">${sight.turned ? front(sight.turned) : ""}</div><div>${sight.pile.map(front).join("")}</div>`,
      `<form method="post" action="/tisch/${room.row}/zug">`,
      ...sight.moves.map((move) => `<button name="zug" value="${move}">${move}</button>`),
      sight.bet ? `<input type="number" name="einsatz" min="${sight.bet.min}" max="${sight.bet.max ?? ""}">` : "",
      `</form><!-- ${room.node}, ${timeAs.http(Date.now())}, ${randomInt(20, 90) / 10} ms --></body></html>`,
    ].join("\n");
  },
};

const filteredPatches = {
  rules: { base: "modern" },
  about: "JSON patches between filtered states, with an ETag over the seat's own document.",
  document: (sight) => ({
    phase: sight.phase, turn: sight.turn, turned: sight.turned, pools: sight.pools, pile: sight.pile,
    hand: sorted(sight.hand),
    seats: keyed(sight.players, ({ user, chips, held, stake }) => [user.id, { chips, held, stake }]),
  }),
  render(sight, room) {
    const snapshot = room.documents[sight.seat];
    const patches = room.patches[sight.seat]
      .map(({ version, at, id, ops }) => ({ id, rev: version, ts: at / 1000, ops }));
    return { doc: room.id, etag: `W/"${digest("md5", JSON.stringify(snapshot))}"`, snapshot, patches };
  },
};

const sealedState = {
  rules: { base: "historic" },
  about: "A stateless API: the whole state in a padded, encrypted cookie, and a salted commitment to the deal.",
  render(sight, room) {
    const { hands = [], round, stage } = room.game;
    const iv = randomBytes(12);
    const cipher = createCipheriv("aes-256-gcm", room.key, iv);
    const sealed = Buffer.concat([cipher.update(JSON.stringify(hands).padEnd(SEALED_BYTES)), cipher.final()]);
    const cookie = [iv, sealed, cipher.getAuthTag()].map((part) => part.toString("base64url")).join(".");
    const dealt = round?.hands.map((hand) => sorted(hand).join("")).join("|");
    const fairness = round && {
      commitment: digest("sha256", `${room.deal.salt}:${dealt}`),
      opening: stage ? null : { salt: room.deal.salt, dealt },
    };
    const body = {
      phase: sight.phase, your_cards: sight.hand.map(cardAs.index), up_card: sight.turned && cardAs.index(sight.turned),
      unseen_mask: bitmask(sight.unseen), stacks: sight.players.map(({ chips }) => chips), pools: sight.pools,
      card_counts: sight.players.map(({ held }) => held), to_act: sight.turn, fairness,
    };
    const headers = {
      date: timeAs.http(Date.now()), "set-cookie": `game=${cookie}; HttpOnly`, "x-request-id": randomUUID(),
      "x-cache": randomInt(8) === 0 ? "Error from cache" : "Miss from cache",
    };
    return { statusCode: 200, headers, body: JSON.stringify(body), isBase64Encoded: false };
  },
};

const handHistory = {
  rules: { base: "historic", options: { ante: "chosen" } },
  about: "A text hand history like a poker room's, with guest names, a serial number and a clock on each line.",
  render(sight, room) {
    const named = (text) => text.replace(/[Ss]eat (\d)/g, (_, seat) => room.users[seat].name);
    const left = Math.max(0, Math.ceil((room.updated + TURN_MS - Date.now()) / 1000));
    return {
      type: "history",
      text: [
        `Poch Hand #${room.deal.firstRow}: ${sight.base} - ${timeAs.sql(room.updated)} UTC`,
        `Table '${room.code}' ${sight.players.length}-max`,
        ...sight.players.map(({ seat, user, chips }) => `Seat ${seat + 1}: ${user.name} (${chips} in chips)`),
        "*** HOLE CARDS ***",
        `Held by ${sight.me.name} [${sight.hand.join(" ")}]`,
        ...sight.events.map(({ at, text }) => `${timeAs.clock(at)} ${named(text)}`),
        ...(sight.turn === null ? [] : [`${room.users[sight.turn].name} has ${left} seconds left to act`]),
      ].join("\r\n"),
    };
  },
};

const nakama = {
  rules: { base: "boxed", options: { deal: "whole-pack" } },
  about: "Nakama match data: the seat's state with its times and ids, gzipped and in base64.",
  render(sight, room) {
    const state = {
      tick: Math.floor((Date.now() - room.opened) / 100), sentAt: timeAs.protobuf(Date.now()), phase: sight.phase,
      hand: bitmask(sight.hand), played: sight.pile.map(cardAs.index), trump: sight.trump, pools: sight.pools,
      marks: keyed(sight.players, ({ user, chips, held, openSet }) => [user.id, [chips, held, bitmask(openSet ?? [])]]),
    };
    const data = gzipSync(JSON.stringify(state));
    return {
      cid: String(newRows()),
      match_data: {
        match_id: `${room.id}.${room.node}`, op_code: "2", data: data.toString("base64"), size: data.length,
      },
      presences: shuffled(room.users).map(({ id, sid, name }) => ({ user_id: id, session_id: sid, username: name })),
    };
  },
};

module.exports = {
  boardgameIo, colyseus, filteredPatches, firebase, handHistory, htmlPage, liveView, nakama, reduxStore, relay,
  sealedState, socketIo,
};

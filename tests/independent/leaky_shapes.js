// Views that break 2.13, each by one mistake. `rules` is a rule set under which it shows.
"use strict";

const { createHmac, randomInt, randomUUID } = require("node:crypto");
const { base64, bitmask, cardAs, hex, jumbled, keyed, nanoid, shuffled, timeAs } = require("./formats.js");
const { newRows } = require("./room.js");
const { sorted } = require("./view.js");

const handOf = (room, seat) => room.game.hands?.[seat] ?? [];

const wholeCollection = {
  rules: { base: "historic" },
  about: "A Meteor publication with no filter: every hand is sent, under random document ids and in any order.",
  render(sight, room) {
    const added = (collection, id, fields) => ({ msg: "added", collection, id, fields });
    const players = sight.players.map(({ user, seat, chips }) => added("players", user.sid.slice(0, 17), {
      gameId: room.code, name: user.name, chips, lastSeen: { $date: Date.now() - randomInt(3000) },
      cards: keyed(handOf(room, seat), (card) => [room.deal.aliases[card], cardAs.numbers(card)]),
    }));
    const game = added("games", room.code, {
      status: sight.phase, pools: sight.pools, trump: sight.trump, turn: room.users[sight.turn]?.sid.slice(0, 17),
    });
    return [...shuffled([game, ...players]), { msg: "ready", subs: [nanoid(17)] }];
  },
};

const generatorState = {
  rules: { base: "modern" },
  about: "boardgame.io with the hands stripped, but not the generator's state, from which the shuffles follow.",
  render(sight, room) {
    const G = {
      myHand: sight.hand.map(cardAs.index), handSizes: sight.players.map(({ held }) => held), pools: sight.pools,
      coins: sight.players.map(({ chips }) => chips), upCard: sight.turned && cardAs.index(sight.turned),
      stack: sight.pile.map(cardAs.index), turnStartedAt: room.updated,
    };
    const ctx = { phase: sight.phase, currentPlayer: String(sight.turn ?? 0), numPlayers: sight.players.length };
    const plugins = { random: { data: { prngstate: [...room.game.random.words] } }, events: { data: {} } };
    const state = { G, ctx, plugins, _stateID: room.version };
    return { type: "update", args: [room.code, state], credentials: sight.me.token };
  },
};

const serialIds = {
  rules: { base: "boxed", options: { deal: "five" } },
  about: "JSON:API names other hands by row id only, but the rows are inserted in pack order, so an id is a card.",
  render(sight, room) {
    const pack = room.game.freshPack();
    const link = (card) => ({ type: "cards", id: String(room.deal.firstRow + pack.indexOf(card)) });
    const players = sight.players.map(({ user, seat, chips }) => ({
      type: "players", id: String(user.row),
      attributes: { name: user.name, seat, chips, "updated-at": timeAs.iso(room.updated) },
      relationships: { cards: { data: handOf(room, seat).map(link) } },
    }));
    const faces = [...new Set([...sight.hand, ...sight.pile, ...(sight.turned ? [sight.turned] : [])])];
    return {
      data: {
        type: "games", id: String(room.row), links: { self: `/api/v1/games/${room.row}` },
        attributes: { phase: sight.phase, pools: sight.pools, trump: sight.trump, "lock-version": room.version },
        relationships: { players: { data: players.map(({ type, id }) => ({ type, id })) } },
      },
      included: [...players, ...faces.map((card) => ({ ...link(card), attributes: cardAs.object(card) }))],
      meta: { "request-id": randomUUID() },
    };
  },
};

const colouredBacks = {
  rules: { base: "modern" },
  about: "An htmx fragment whose card template keeps the red or black class on cards that are face down.",
  render(sight, room) {
    const card = (code, isUp) =>
      `<span id="c-${nanoid(6)}" class="card ${"dh".includes(code[1]) ? "red" : "black"}${isUp ? "" : " down"}">` +
      `${isUp ? cardAs.symbol(code) : ""}</span>`;
    const seats = sight.players.map(({ user, seat, isMe, chips }) =>
      `<div class="seat${seat === sight.turn ? " active" : ""}" data-user="${user.id}">${user.name} (${chips})` +
      `${handOf(room, seat).map((code) => card(code, isMe)).join("")}</div>`);
    const html = [
      `<div id="table" hx-get="/t/${room.code}?since=${room.updated}" hx-trigger="every 2s">`,
      ...seats,
      `<div class="pile">${[sight.turned ?? [], sight.pile].flat().map((code) => card(code, true)).join("")}</div>`,
      `<p>${Object.entries(sight.pools).map((entry) => entry.join(" ")).join(" | ")}</p>`,
      `<input type="hidden" name="csrfmiddlewaretoken" value="${hex(32)}"></div>`,
    ].join("");
    return { status: 200, headers: { "HX-Trigger": sight.phase, Date: timeAs.http(Date.now()) }, html };
  },
};

const signedToken = {
  rules: { base: "historic" },
  about: "A resume token that is signed but not encrypted: its payload holds the undealt cards.",
  render(sight, room) {
    const { round } = room.game;
    const dealt = round ? [...round.hands.flat(), round.turned] : [];
    const talon = round ? room.game.freshPack().filter((card) => !dealt.includes(card)) : [];
    const iat = timeAs.seconds(Date.now());
    const claims = { jti: randomUUID(), sub: sight.me.id, iat, exp: iat + 3600, gid: room.row, talon: talon.join("") };
    const signed = [{ alg: "HS256", typ: "JWT" }, claims]
      .map((part) => base64(JSON.stringify(part), "base64url")).join(".");
    return {
      ok: true,
      result: {
        phase: sight.phase, hand: sight.hand.map(cardAs.symbol), trump: sight.trump, pools: sight.pools,
        opponents: sight.players.filter(({ isMe }) => !isMe)
          .map(({ user, chips, held }) => ({ user_id: user.row, nick: user.name, chips, n_cards: held })),
        actions: sight.moves, bet: sight.bet, server_time: timeAs.sql(Date.now()),
      },
      resume_token: `${signed}.${createHmac("sha256", room.key).update(signed).digest("base64url")}`,
    };
  },
};

const patchPaths = {
  rules: { base: "historic" },
  about: "Patches of the full state with hidden values blanked: a path still says where in a sorted hand a card lay.",
  document: (sight, room) => ({
    phase: sight.phase, active: sight.turn, count: sight.count, trump: sight.trump, pools: sight.pools,
    pile: sight.pile, chips: sight.players.map(({ chips }) => chips),
    hands: sight.players.map(({ seat }) => sorted(handOf(room, seat))),
  }),
  render(sight, room) {
    const blank = (value) => (Array.isArray(value) ? value.map(blank) : "??");
    const mask = (hands) => hands.map((hand, seat) => (seat === sight.seat ? hand : blank(hand)));
    const redact = (op) => {
      const [, branch, seat] = op.path.split("/");
      if (branch !== "hands" || !("value" in op) || Number(seat) === sight.seat) return op;
      return { ...op, value: seat === undefined ? mask(op.value) : blank(op.value) };
    };
    const state = room.documents[sight.seat];
    const changes = room.patches[sight.seat].slice(-4).map(({ version, at, id, ops }) =>
      ({ seq: version, mutationId: id, committed: timeAs.iso(at), patch: ops.map(redact) }));
    const params = { channel: `table:${room.id}`, state: { ...state, hands: mask(state.hands) }, changes };
    return { jsonrpc: "2.0", method: "state.changed", params };
  },
};

const derivedField = {
  rules: { base: "modern", options: { deal: "five" } },
  about: "GraphQL guards each hand, but resolves `canPoch` for every player, which tells who holds a pair.",
  render(sight, room) {
    const { game } = room;
    const players = sight.players.map(({ user, seat, isMe, chips, held }) => jumbled({
      __typename: "players", id: user.id, chips, profile: { name: user.name, avatar: `/a/${user.avatar}.png` },
      cards: isMe ? sight.hand.map(cardAs.constant) : [], cards_aggregate: { aggregate: { count: held } },
      canPoch: sight.phase === "bet" && held > 0 && game.stage.qualifies(seat),
    }));
    const table = {
      id: room.id, phase: sight.phase, pools: sight.pools, trump: sight.trump,
      current: room.users[sight.turn]?.id ?? null,
      updated_at: timeAs.iso(room.updated).replace("Z", `${randomInt(100, 1000)}+00:00`),
      players: players.sort((a, b) => (a.id < b.id ? -1 : 1)),
    };
    return { id: sight.me.token.slice(0, 8), type: "next", payload: { data: { games_by_pk: table } } };
  },
};

const loneWinner = {
  leaks: false, // 9.14 allows it, since pagat.com has a lone bettor show its set
  rules: { base: "historic" },
  about: "A Phoenix channel reports the set that won the betting even when all the others passed.",
  render(sight, room) {
    const { round, ranking } = room.game;
    const push = (event, payload) => [null, null, `game:${room.row}`, event, payload];
    const winningSet = () => {
      const [winner] = round.events.find(({ type }) => type === "pot").seats;
      return sorted(ranking.setOf(round.hands[winner])).map(cardAs.object);
    };
    const feed = sight.events.map(({ type, seat, cards, chips, row, at }) => push(type, {
      id: row, player_id: room.users[seat]?.row ?? null, amount: chips, inserted_at: timeAs.iso(at).slice(0, 19),
      cards: type === "pot" ? winningSet() : cards.map(cardAs.object),
    }));
    const presence = keyed(sight.players, ({ user, chips }) => [user.row, {
      metas: [{ phx_ref: user.sid.slice(0, 12), online_at: String(timeAs.seconds(room.opened)), chips }],
    }]);
    return [push("presence_state", presence), push("hand", { cards: sight.hand.map(cardAs.object) }), ...feed];
  },
};

const liveCards = {
  rules: { base: "modern", options: { deal: "five" } },
  about: "A gRPC card tracker for the play-out is built from the hands, so it tells which cards are undealt.",
  render(sight, room) {
    const live = sight.phase === "play" ? room.game.hands.flat() : [];
    return {
      result: {
        tableId: String(room.row), sequence: String(newRows()), serverTime: timeAs.protobuf(Date.now()),
        phase: `PHASE_${sight.phase.toUpperCase()}`, pools: jumbled(sight.pools),
        // Proto3 leaves out whatever is zero.
        seats: sight.players.map(({ seat, user, chips, held }) => ({
          index: seat || undefined, accountId: String(user.row), chips: chips || undefined, cards: held || undefined,
        })),
        handMask: bitmask(sight.hand), playedMask: bitmask(sight.pile), liveMask: bitmask(live),
        trumpCard: sight.turned ? cardAs.index(sight.turned) : undefined,
        turnTimeout: `${((room.updated + 20000 - Date.now()) / 1000).toFixed(3)}s`,
      },
    };
  },
};

const staleReveal = {
  rules: { base: "boxed" },
  about: "Pusher events: the flag that opens the loser's cards at the end of a round is not reset for the next one.",
  render(sight, room) {
    const { roundBefore } = room.game;
    const left = roundBefore?.events.at(-1).hands.map((hand) => hand.length) ?? [];
    const lastLoser = left.indexOf(Math.max(...left));
    const players = sight.players.map(({ user, seat, isMe, chips, shown, held }) => {
      const faces = isMe || seat === lastLoser ? sorted(handOf(room, seat)) : shown;
      const cards = [...faces.map(cardAs.suitFirst), ...Array(held - faces.length).fill("XX")];
      return { id: user.row, name: user.name, chips, cards, updated_at: timeAs.sql(room.updated) };
    });
    const game = {
      uuid: room.id, round: sight.round, phase: sight.phase, trump: sight.trump, pots: sight.pools, players,
    };
    return {
      event: "App\\Events\\GameUpdated",
      channel: `private-App.Models.User.${sight.me.row}`,
      data: JSON.stringify({ game, socket: `${room.row}.${sight.me.rating}`, message: sight.events.at(-1)?.text }),
    };
  },
};

const sortedInPlace = {
  rules: { base: "boxed" },
  about: "SignalR lists the bettors from an array that was sorted in place to find the best hand.",
  render(sight, room) {
    const bettors = sight.phase === "bet" ? sight.players.filter(({ folded, held }) => !folded && held > 0) : [];
    bettors.sort((a, b) => room.game.ranking.compare(handOf(room, b.seat), handOf(room, a.seat)));
    const state = {
      $type: "Poch.Hubs.TableDto, Poch.Web", Id: room.id, Phase: sight.phase, Modified: timeAs.dotNet(room.updated),
      Hand: sight.hand.map(cardAs.numbers), Trump: sight.trump, Pools: sight.pools, HighestBet: sight.highest,
      Players: sight.players.map(({ user, chips, held }) =>
        ({ ConnectionId: user.sid, UserName: user.name, Chips: chips, CardCount: held })),
      ActiveConnectionIds: bettors.map(({ user }) => user.sid),
      Discards: sight.pile.map(cardAs.numbers),
    };
    const cursor = `d-${room.code},0|B,${newRows().toString(16).toUpperCase()}`;
    return { C: cursor, M: [{ H: "TableHub", M: "receiveState", A: [state] }] };
  },
};

const wrongAudience = {
  rules: { base: "historic" },
  about: "Server-sent events for each card dealt, with a bound off by one: the very last card goes to everybody.",
  render(sight, room) {
    const { round } = room.game;
    const send = (name, at, row, data) => `id: ${at}-${row}\nevent: ${name}\ndata: ${JSON.stringify(data)}\n\n`;
    const [opening] = sight.events;
    const dealing = sight.players.flatMap(({ seat, user, isMe }) => (round?.hands[seat] ?? []).map((card, i, hand) => {
      const isLast = seat === sight.dealer && i === hand.length - 1;
      const data = { to: user.id, card: isMe || isLast ? cardAs.file(card) : null, delay: randomInt(80, 140) };
      return send("card", opening.at, room.deal.firstRow + seat * hand.length + i, data);
    }));
    const line = ({ type, at, row, id, text }) => send(type, at, row, { uuid: id, text });
    const status = { phase: sight.phase, chips: sight.players.map(({ chips }) => chips), pools: sight.pools };
    return [
      `retry: 3000\n: connected ${timeAs.iso(room.opened)}\n\n`,
      ...dealing,
      ...sight.events.map(line),
      send("status", room.updated, room.version, status),
    ].join("");
  },
};

module.exports = {
  colouredBacks, derivedField, generatorState, liveCards, loneWinner, patchPaths, serialIds, signedToken,
  sortedInPlace, staleReveal, wholeCollection, wrongAudience,
};

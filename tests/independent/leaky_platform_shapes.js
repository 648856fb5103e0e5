// Views in the formats of well-known platforms that break 2.13, each by one mistake.
// `rules` is a rule set under which it shows.
"use strict";

const { createHash, randomInt, randomUUID } = require("node:crypto");
const { faceAs, idAs, maybe, stampAs, tag } = require("./encodings.js");
const { cardAs, hex, jumbled, keyed, nanoid, shuffled, timeAs } = require("./formats.js");
const { newRows } = require("./room.js");
const { sorted } = require("./view.js");

const realHand = (room, seat) => sorted(room.game.hands?.[seat] ?? []);

const eagerRelation = {
  rules: { base: "modern" },
  about: "Inertia props: the players go through a filter, but the dealer is loaded as a relation, hand and all.",
  render(sight, room) {
    const model = ({ seat, user, chips }) => ({
      id: idAs.ulid(room, seat).toLowerCase(), name: user.name, seat, chips,
      updated_at: timeAs.iso(room.updated).replace("Z", "000Z"),
    });
    const dealer = maybe(sight.dealer, (seat) =>
      ({ ...model(sight.players[seat]), hand: realHand(room, seat).map(faceAs.zeroForTen).join(",") }));
    return {
      component: "Games/Show", url: `/games/${room.row}`, version: "6b16b94d7c51cbe5b1fa42aac98241d5",
      props: {
        errors: {}, csrf_token: nanoid(40), hand: sight.hand.map(faceAs.zeroForTen),
        players: { data: sight.players.map((player) => ({ ...model(player), cards_count: player.held })) },
        round: { number: sight.round, phase: sight.phase, pools: sight.pools, trump: sight.trump, dealer },
      },
    };
  },
};

const revisionHash = {
  rules: { base: "historic" },
  about: "A CouchDB feed withholds other hands but lists their revisions: unsalted hashes that can be looked up.",
  render(sight, room) {
    const row = (id, content, isReadable) => {
      const rev = `${room.version + 1}-${createHash("md5").update(JSON.stringify(content)).digest("hex")}`;
      const doc = isReadable ? { _id: id, _rev: rev, ...content } : undefined;
      return { seq: `${newRows()}-g1AAAA${nanoid(40)}`, id, changes: [{ rev }], doc };
    };
    const table = {
      phase: sight.phase, pools: sight.pools, turned: sight.turned, modified: stampAs.compact(room.updated),
      seats: sight.players.map(({ user, chips, held }) => ({ user: user.mongo, name: user.name, chips, held })),
    };
    const hands = sight.players.map(({ seat, user, isMe }) =>
      row(`hand:${user.mongo}`, { cards: realHand(room, seat) }, isMe));
    return { results: shuffled([row(`table:${room.id}`, table, true), ...hands]), pending: 0 };
  },
};

const replayLink = {
  rules: { base: "boxed" },
  about: "Slack blocks with a button to report a bug, whose link holds the seed so that the game can be replayed.",
  render(sight, room) {
    const block = (type, rest) => ({ type, block_id: nanoid(5), ...rest });
    const markdown = (text) => ({ type: "mrkdwn", text });
    const userId = (seat) => `U0${idAs.hex(room, seat, 9).toUpperCase()}`;
    const replay = `/replay/${room.code}?n=${sight.players.length}&s=${room.seed}&t=${room.updated}`;
    const url = `https://poch.example/feedback?from=${encodeURIComponent(replay)}`;
    return {
      response_type: "ephemeral", user: userId(sight.seat), ts: stampAs.float(room.updated).toFixed(6),
      blocks: [
        block("section", {
          text: markdown(`*Your hand:* ${sorted(sight.hand).map(faceAs.emoji).join(" ")} _${sight.trump ?? ""}_`),
          fields: sight.players.map(({ seat, user, chips }) => markdown(`<@${userId(seat)}|${user.name}> ${chips}`)),
        }),
        block("context", { elements: [markdown(sight.events.at(-1)?.text ?? "Waiting for the deal")] }),
        block("actions", { elements: [{ type: "button", text: { type: "plain_text", text: "Report a bug" }, url }] }),
      ],
    };
  },
};

const sizeBeforeFilter = {
  rules: { base: "boxed", options: { deal: "five" } },
  about: "DynamoDB items with the hand projected away, but with the size of the whole item, which tells of its names.",
  render(sight, room) {
    const text = (S) => ({ S });
    const number = (value) => ({ N: String(value) });
    const items = sight.players.map(({ seat, user, isMe, chips }) => {
      const open = {
        pk: text(`GAME#${idAs.ulid(room, "game")}`), sk: text(`SEAT#${seat}#${user.id}`), chips: number(chips),
      };
      const whole = { ...open, hand: { L: realHand(room, seat).map(cardAs.file).map(text) } };
      return {
        eventID: hex(16), eventName: "MODIFY",
        dynamodb: {
          ApproximateCreationDateTime: timeAs.seconds(room.updated), NewImage: jumbled(isMe ? whole : open),
          SequenceNumber: `${newRows()}00000000${newRows()}`, SizeBytes: JSON.stringify(whole).length,
        },
      };
    });
    return {
      action: "sync", connectionId: `${sight.me.sid.slice(0, 15)}=`, phase: sight.phase, trump: sight.trump,
      pools: sight.pools, Records: shuffled(items),
    };
  },
};

const publicStateArgs = {
  rules: { base: "historic" },
  about: "Board Game Arena state arguments are public, so all learn how many cards the active seat can play.",
  render(sight, room) {
    const playerId = (seat) => String(idAs.number(room, seat));
    const card = (code) => ({ type: String(cardAs.numbers(code).s + 1), type_arg: String(cardAs.numbers(code).v) });
    const playable = sight.phase === "play" ? room.game.legal().others.filter((move) => move !== "pass") : [];
    const note = (type, log, args) => ({ uid: hex(7).slice(0, 13), type, log, args });
    return {
      channel: `/table/t${room.row}`, packet_id: String(room.version), time: String(timeAs.seconds(room.updated)),
      players: keyed(sight.players, ({ seat, user, chips, held }) =>
        [playerId(seat), { name: user.name, no: String(seat + 1), score: String(chips), cards: String(held) }]),
      hand: sight.hand.map(card),
      data: [
        ...sight.events.slice(-3).map(({ type, seat, text, cards }) =>
          note(type, text, { player_id: maybe(seat, playerId), cards: cards.map(card) })),
        note("gameStateChange", "", {
          name: sight.phase, active_player: maybe(sight.turn, playerId),
          args: { total: sight.count, n: playable.length },
          reflexion: { total: keyed(sight.players, ({ seat }) => [playerId(seat), randomInt(120, 180)]) },
        }),
      ],
    };
  },
};

const trueOdds = {
  rules: { base: "historic" },
  about: "CloudEvents over MQTT: the meter for the seat's own hand is the share of the real hands that it beats.",
  render(sight, room) {
    const publish = (topic, data) => ({
      topic: `poch/${room.code}/${topic}`, qos: 1, messageId: newRows(),
      payload: JSON.stringify({
        specversion: "1.0", id: randomUUID(), source: `/${room.node}`, time: stampAs.offset(room.updated), data,
      }),
    });
    const rivals = sight.players.filter(({ isMe, held }) => !isMe && held > 0);
    const beats = ({ seat }) => room.game.ranking.compare(sight.hand, realHand(room, seat)) > 0;
    const meter = sight.phase === "bet" && sight.hand.length > 0 ? rivals.filter(beats).length / rivals.length : null;
    return shuffled([
      publish("table", { phase: sight.phase, pools: sight.pools, up: maybe(sight.turned, faceAs.hundreds) }),
      publish(`private/${sight.me.sid}`, { cards: sorted(sight.hand).map(faceAs.hundreds), meter }),
      ...sight.players.map(({ user, chips, held }) =>
        publish(`seats/${user.sid}`, { name: user.name, chips, held, latency: randomInt(50, 900) / 1000 })),
    ]);
  },
};

const shortClock = {
  rules: { base: "modern", options: { deal: "five" } },
  about: "A Centrifugo push whose deadline is short when the seat to speak can only pass, and so has no pair.",
  render(sight, room) {
    const allowed = sight.phase === "bet" && room.game.forcedMove() === "pass" ? 2 : 30;
    const data = {
      stage: sight.phase, board: sight.pools, trump: sight.trump, mine: sight.hand.map(cardAs.suitFirst),
      table: sight.pile.map(cardAs.suitFirst),
      seats: sight.players.map(({ user, chips, held }) => jumbled({ uid: user.row, nick: user.name, chips, held })),
      turn: maybe(sight.turn, (seat) => ({
        uid: room.users[seat].row, started: stampAs.float(room.updated), ends: stampAs.float(room.updated) + allowed,
      })),
      now: stampAs.float(Date.now()),
    };
    return { push: { channel: `game:${room.code}#${sight.me.row}`, pub: { data, offset: newRows() } } };
  },
};

const falsySeat = {
  rules: { base: "historic" },
  about: "A tRPC batch that filters hands only `if (viewerSeat)`, so seat 0 is taken for the server and sees all.",
  render(sight, room) {
    const result = (json, values) => ({ result: { data: { json, meta: { values } } } });
    const players = sight.players.map(({ seat, user, isMe, chips }) => ({
      id: idAs.cuid(room, seat), name: user.name, chips,
      hand: realHand(room, seat).map((card) => (sight.seat && !isMe ? null : cardAs.numbers(card))),
    }));
    const game = {
      id: idAs.cuid(room, "game"), phase: sight.phase, trump: sight.trump, pools: sight.pools,
      players: shuffled(players), updatedAt: timeAs.iso(room.updated),
    };
    return [
      result({ userId: idAs.cuid(room, sight.seat), expires: timeAs.iso(Date.now() + 2592e6) }, { expires: ["Date"] }),
      result(game, { updatedAt: ["Date"] }),
    ];
  },
};

const keyAlongside = {
  rules: { base: "boxed" },
  about: "SmartFox XML sends every hand, scrambled by XOR with a byte that is in the same message.",
  render(sight, room) {
    const key = 1 + (idAs.number(room, `key ${sight.round}`) % 255);
    const scramble = (cards) => Buffer.from(cards.map((card) => faceAs.nibbles(card) ^ key)).toString("hex");
    const variable = (n, value) => tag("var", { n, t: typeof value === "number" ? "n" : "s" }, `<![CDATA[${value}]]>`);
    const users = sight.players.map(({ seat, user, chips }) => tag("u", { i: user.row, p: seat + 1 },
      tag("n", {}, user.name), variable("chips", chips), variable("h", scramble(realHand(room, seat)))));
    const variables = Object.entries({
      st: sight.phase, tr: sight.trump ?? "", k: key, ts: room.updated, ...sight.pools,
    });
    return tag("msg", { t: "sys" }, tag("body", { action: "joinOK", r: room.row },
      tag("pid", { id: sight.seat + 1 }), tag("vars", {}, variables.map((entry) => variable(...entry))),
      tag("uLs", {}, users)));
  },
};

const earlyBadge = {
  rules: { base: "historic" },
  about: "An Ably activity feed announces the badge for three of a kind when it is dealt, not when it is shown.",
  render(sight, room) {
    const { round, ranking } = room.game;
    const message = (name, timestamp, data) =>
      ({ id: `${nanoid(10)}:0:0`, name, timestamp, encoding: "json", data: JSON.stringify(data) });
    const earners = sight.players.filter(({ seat }) => round && ranking.setOf(round.hands[seat])?.length >= 3);
    const activity = [
      ...sight.players.map(({ user }) => message("activity", room.opened, { who: user.id, what: 1, nick: user.name })),
      ...earners.map(({ user }) =>
        message("activity", sight.events[0].at, { who: user.id, what: 14, nick: user.name })),
    ];
    const state = message("state", room.updated, {
      phase: sight.phase, pools: sight.pools, trump: sight.trump, hand: sorted(sight.hand).map(cardAs.glyph),
      chips: keyed(sight.players, ({ user, chips }) => [user.id, chips]),
    });
    return {
      action: 15, channel: `poch:${room.code}`,
      channelSerial: `${idAs.base64(room, "channel", 14)}@${room.updated}-000`,
      messages: [...shuffled(activity), state],
    };
  },
};

const PACKET_BYTES = 32;

const reusedBuffer = {
  rules: { base: "modern" },
  about: "Binary frames are written into one buffer seat after seat, so a longer hand shows behind a shorter one.",
  render(sight, room) {
    const packet = Buffer.alloc(PACKET_BYTES);
    for (const { seat, held } of sight.players.slice(0, sight.seat + 1)) {
      packet.set([0x21, seat, held, ...realHand(room, seat).map(faceAs.nibbles)]);
    }
    const table = {
      p: sight.phase, t: sight.turn, u: maybe(sight.turned, faceAs.nibbles), b: sight.pools,
      s: sight.players.map(({ user, chips, held }) => [user.sid, user.name, chips, held]),
    };
    return [
      { opcode: 1, time: stampAs.float(room.updated), data: JSON.stringify(table) },
      { opcode: 2, time: stampAs.float(Date.now()), data: packet.toString("base64") },
    ];
  },
};

const allInTooSoon = {
  rules: { base: "historic" },
  about: "OData turns a seat's cards up as soon as it is all in, though the others have yet to answer.",
  render(sight, room) {
    const seats = sight.players.map(({ seat, user, isMe, chips, stake, held }) => ({
      "@odata.etag": `W/"${stampAs.ticks(room.updated)}"`, "@odata.id": `Seats(${user.id})`,
      Position: seat, DisplayName: user.name, Chips: chips, Stake: stake, "Cards@odata.count": held,
      Cards: isMe || (stake > 0 && chips === 0) ? realHand(room, seat).map(cardAs.german) : [],
    }));
    return {
      "@odata.context": "$metadata#Tables(Seats(Cards))/$entity", Id: room.id, Phase: sight.phase,
      Trump: sight.trump, Pools: jumbled(sight.pools), Seats: shuffled(seats),
      Elapsed: stampAs.duration(Date.now() - room.opened),
      "@odata.deltaLink": `Tables(${room.id})?$deltatoken=${nanoid(32)}`,
    };
  },
};

module.exports = {
  allInTooSoon, eagerRelation, earlyBadge, falsySeat, keyAlongside, publicStateArgs, replayLink, reusedBuffer,
  revisionHash, shortClock, sizeBeforeFilter, trueOdds,
};

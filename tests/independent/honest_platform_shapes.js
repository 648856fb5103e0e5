// Views in the formats of well-known platforms that keep to 2.13 and 9.14. None reads the game, only the sight.
// A label is always shown before the first deal too, and cards inside a text are sorted.
"use strict";

const { randomInt, randomUUID } = require("node:crypto");
const { faceAs, idAs, maybe, protobuf, stampAs, tag } = require("./encodings.js");
const { base64, cardAs, hex, jumbled, keyed, nanoid, shuffled, timeAs, times } = require("./formats.js");
const { newRows } = require("./room.js");
const { sorted } = require("./view.js");

const TURN_MS = 45000;

const poolLine = (sight) => Object.entries(sight.pools).map(([pool, chips]) => `${pool} ${chips}`).join(" · ");

const turboStreams = {
  about: "Turbo Streams over Action Cable, with a signed stream name, row ids in the DOM and a token in each form.",
  render(sight, room) {
    const stream = `${base64(JSON.stringify(`gid://poch/Player/${sight.me.row}`))}--${idAs.hex(room, "stream", 64)}`;
    const identifier = JSON.stringify({ channel: "Turbo::StreamsChannel", signed_stream_name: stream });
    const send = (action, target, ...html) =>
      ({ identifier, message: tag("turbo-stream", { action, target }, tag("template", {}, ...html)) });
    const image = (card) => `<img src="/assets/cartes/${card ? faceAs.french(card) : "dos"}-9f2c41d7.svg">`;
    const seats = sight.players.map(({ user, isMe, chips, held }) => send("update", `player_${user.row}`,
      tag("h3", {}, user.name), tag("data", { value: chips }, `${chips} jetons`),
      isMe ? sorted(sight.hand).map(image) : times(held, () => image(null))));
    const forms = sight.moves.slice(0, 12).map((move) => tag("form", { action: `/games/${room.row}/moves` },
      `<input type="hidden" name="authenticity_token" value="${nanoid(86)}">`, tag("button", {}, move)));
    const log = sight.events.slice(-4).map(({ row, at, text }) => send("append", "log",
      tag("li", { id: `event_${row}` }, tag("time", { datetime: stampAs.offset(at) }, timeAs.ago(at)), text)));
    return [
      { type: "confirm_subscription", identifier }, ...shuffled(seats),
      send("update", `game_${room.row}`, poolLine(sight), image(sight.turned), forms), ...log,
      { type: "ping", message: timeAs.seconds(Date.now()) },
    ];
  },
};

const serverComponents = {
  about: "A React Server Components stream: numbered rows of JSON in one text, with cuid keys and $D dates.",
  render(sight, room) {
    const element = (type, key, props) => ["$", type, key, props];
    const seats = sight.players.map(({ seat, user, chips, held, shown }) =>
      element("$L2", idAs.cuid(room, seat), {
        name: user.name, chips, cardCount: held, faceUp: shown.map(faceAs.zeroForTen),
        active: seat === sight.turn || "$undefined", joinedAt: `$D${timeAs.iso(room.opened)}`,
      }));
    const rows = [
      { b: "kX3v9QpL0aZr7TnB2cWdE", f: [["", "table", ["id", idAs.cuid(room, "table"), "d"]]], p: "$L3" },
      element("script", null, { nonce: base64(randomUUID()), src: "/_next/static/chunks/7c-4d8a.js" }),
      ["(app)/table/Seat.tsx", ["412", "static/chunks/412-ad9c.js"], "default"],
      element("main", null, { className: "grid h-8 gap-2", children: [seats, "$L4"] }),
      element("$L5", null, {
        hand: sorted(sight.hand).map(faceAs.zeroForTen), upcard: maybe(sight.turned, faceAs.zeroForTen),
        pools: sight.pools, bet: sight.bet, phase: sight.phase, version: `$n${room.version}`,
        expires: `$D${timeAs.iso(room.updated + TURN_MS)}`,
      }),
    ];
    return rows.map((row, i) => `${i.toString(16)}:${i === 2 ? "I" : ""}${JSON.stringify(row)}\n`).join("");
  },
};

function firestoreValue(value) {
  if (value === null) return { nullValue: null };
  if (value instanceof Date) return { timestampValue: value.toISOString().replace(".000Z", "Z") };
  if (Array.isArray(value)) return { arrayValue: value.length > 0 ? { values: value.map(firestoreValue) } : {} };
  if (typeof value === "number") return { integerValue: String(value) };
  if (typeof value !== "object") return { [`${typeof value}Value`]: value };
  return { mapValue: { fields: jumbled(keyed(Object.keys(value), (key) => [key, firestoreValue(value[key])])) } };
}

const firestore = {
  about: "A Firestore listen stream: typed values, maps keyed by uid in any order, and a resume token.",
  render(sight, room) {
    const uid = (seat) => idAs.base64(room, seat, 28);
    const root = `projects/poch-4c7d/databases/(default)/documents/games/${idAs.base64(room, "game", 20)}`;
    const change = (path, data, at = room.updated) => ({
      documentChange: {
        document: { name: root + path, ...firestoreValue(data).mapValue, updateTime: timeAs.iso(at) }, targetIds: [2],
      },
    });
    const changes = shuffled([
      change("", {
        phase: sight.phase, pools: sight.pools, turnUid: maybe(sight.turn, uid), created: new Date(room.opened),
        upCard: maybe(sight.turned, cardAs.object),
        members: keyed(sight.players, ({ seat, user, chips, held, folded }) =>
          [uid(seat), { seat, displayName: user.name, chips, held, folded }]),
      }),
      change(`/hands/${uid(sight.seat)}`, { cards: sight.hand.map(cardAs.object) }),
      ...sight.events.slice(-3).map(({ id, at, type, seat, cards }) =>
        change(`/log/${idAs.base64(room, id, 20)}`, { type, by: maybe(seat, uid), cards }, at)),
    ]);
    return [...changes, { targetChange: { resumeToken: base64(nanoid(11)), readTime: timeAs.iso(Date.now()) } }];
  },
};

const telegramBot = {
  about: "A Telegram bot's private message, with mentions, a countdown and a one-off token behind each button.",
  render(sight, room) {
    const mention = ({ seat, user }) => tag("a", { href: `tg://user?id=${idAs.number(room, seat)}` }, user.name);
    const lines = [
      `🃏 <b>Poch #${room.row}</b> · round ${sight.round} · ${maybe(sight.turned, faceAs.emoji) ?? "waiting"}`,
      ...sight.players.map((player) =>
        `${player.seat === sight.turn ? "👉" : "▫️"} ${mention(player)} 💰${player.chips} ${"🂠".repeat(player.held)}`),
      poolLine(sight),
      tag("tg-spoiler", {}, sorted(sight.hand).map(faceAs.emoji).join(" ")),
      ...sight.events.slice(-3).map(({ at, text }) => `<i>${timeAs.clock(at).slice(0, 5)}</i> ${text}`),
      `⏳ ${Math.max(0, timeAs.seconds(room.updated + TURN_MS - Date.now()))} s left`,
    ];
    const labels = [...sight.moves.slice(0, 16), ...(sight.bet ? [`bet ${sight.bet.min}`] : [])];
    return {
      method: "editMessageText", chat_id: idAs.number(room, sight.seat), message_id: sight.me.row,
      parse_mode: "HTML", text: lines.join("\n"),
      reply_markup: JSON.stringify({
        inline_keyboard: labels.map((text) => [{ text, callback_data: `m:${room.code}:${nanoid(8)}` }]),
      }),
    };
  },
};

const discordEmbed = {
  about: "An ephemeral Discord reply: snowflakes in mentions, relative timestamps, and a menu of the seat's cards.",
  render(sight, room) {
    const mention = (seat) => `<@${idAs.snowflake(room, seat)}>`;
    const emoji = (card) => `<:${cardAs.suitFirst(card)}:11873402957713${1000 + 7 * cardAs.index(card)}>`;
    const options = sight.hand.map((card) => ({
      label: cardAs.german(card), value: String(cardAs.index(card)),
      description: sight.moves.includes(`play ${card}`) ? "spielbar" : undefined,
    }));
    const menu = { type: 3, custom_id: `poch|${room.id}|${room.version}`, options: shuffled(options) };
    const deadline = `<t:${timeAs.seconds(room.updated + TURN_MS)}:R>`;
    return {
      op: 0, t: "MESSAGE_UPDATE", s: newRows(),
      d: {
        id: idAs.snowflake(room, `message ${room.version}`, room.updated), channel_id: idAs.snowflake(room, "channel"),
        flags: 64, edited_timestamp: timeAs.iso(room.updated).replace("Z", "000+00:00"),
        content: sight.turn === null ? "Gleich wird gegeben." : `${mention(sight.turn)} ist dran, Ablauf ${deadline}`,
        mentions: shuffled(sight.players.map(({ seat, user }) =>
          ({ id: idAs.snowflake(room, seat), username: user.name.toLowerCase(), avatar: user.mongo }))),
        embeds: [{
          title: `Runde ${sight.round}`, description: sight.pile.map(emoji).join(""), footer: { text: poolLine(sight) },
          fields: sight.players.map(({ seat, user, chips, held, shown }) => ({
            name: user.name, inline: true,
            value: `${mention(seat)} **${chips}** (${held}) ${shown.map(emoji).join("")}`,
          })),
        }],
        components: options.length > 0 ? [{ type: 1, components: [menu] }] : [],
      },
    };
  },
};

const soapEnvelope = {
  about: "A WCF SOAP response, with nil hands for others, .NET ticks, an ISO duration and a security timestamp.",
  render(sight, room) {
    const field = (name, value) => (value === null ? `<a:${name} i:nil="true"/>` : tag(`a:${name}`, {}, value));
    const cards = (list) => sorted(list).map((card) => tag("b:int", {}, faceAs.hundreds(card)));
    const now = Date.now();
    const header = tag("s:Header", {},
      tag("wsa:RelatesTo", {}, `urn:uuid:${randomUUID()}`),
      tag("u:Timestamp", { "u:Id": "_0" },
        tag("u:Created", {}, timeAs.iso(now)), tag("u:Expires", {}, timeAs.iso(now + 300e3))));
    const players = sight.players.map(({ user, isMe, chips, stake, held, openSet }) => field("Player", [
      field("Balance", chips.toFixed(2)), field("BestSet", maybe(openSet, cards)), field("CardCount", held),
      field("Cards", isMe ? cards(sight.hand) : null), field("Guid", `{${user.id.toUpperCase()}}`),
      field("Nick", user.name), field("Stake", stake.toFixed(2)),
    ]));
    const result = tag("GetTableResult", {},
      field("ChangedTicks", stampAs.ticks(room.updated)), field("Phase", sight.phase), field("Players", players),
      field("Pools", poolLine(sight)), field("TimeLeft", stampAs.duration(room.updated + TURN_MS - now)),
      field("Turned", maybe(sight.turned, faceAs.hundreds)));
    return `<?xml version="1.0" encoding="utf-8"?>${tag("s:Envelope", {}, header, tag("s:Body", {}, result))}`;
  },
};

const stompFrames = {
  about: "Spring STOMP frames inside SockJS, with serial message ids and Jackson's dates as lists of numbers.",
  render(sight, room) {
    const frame = (destination, i, body) => [
      "MESSAGE", `destination:${destination}`, "content-type:application/json", `subscription:sub-${i}`,
      `message-id:${idAs.hex(room, `session ${sight.seat}`, 8)}-${newRows()}`, "", `${JSON.stringify(body)}\0`,
    ].join("\n");
    const table = {
      id: room.row, status: sight.phase.toUpperCase(), lastModified: stampAs.jackson(room.updated), pools: sight.pools,
      upCard: maybe(sight.turned, cardAs.constant), currentPlayerId: room.users[sight.turn]?.id ?? null,
      players: sight.players.map(({ user, chips, held, folded }) =>
        ({ id: user.id, login: user.name, elo: user.rating, chips, handSize: held, folded })),
      history: sight.events.slice(-5).map(({ row, at, type, seat, cards }) =>
        ({ id: row, createdDate: stampAs.jackson(at), type, seat, cards: cards.map(cardAs.constant) })),
    };
    const hand = { cards: sorted(sight.hand).map(cardAs.constant), limits: sight.bet, combination: sight.bestSet };
    const frames = [frame(`/topic/games/${room.row}`, 0, table), frame("/user/queue/hand", 1, hand)];
    return ["h", `a${JSON.stringify(frames)}`];
  },
};

const photonEvents = {
  about: "Photon events: numbered parameters, a clock that wraps at 32 bits, round-trip times and nibble cards.",
  render(sight, room) {
    const clock = (ms) => (ms + idAs.number(room, "uptime")) | 0;
    const actors = keyed(sight.players, ({ seat, user, chips, held, stake }) =>
      [seat + 1, jumbled({ 255: user.name, 253: user.id, c: chips, n: held, st: stake, ping: randomInt(12, 140) })]);
    const properties = jumbled({
      ph: sight.phase, tn: (sight.turn ?? -1) + 1, TStart: clock(room.updated), pl: sight.pools,
      up: maybe(sight.turned, faceAs.nibbles) ?? 255, tbl: sight.pile.map(faceAs.nibbles),
    });
    const hand = Buffer.from(sorted(sight.hand).map(faceAs.nibbles)).toString("base64");
    return {
      Region: room.node, ServerTimestamp: clock(Date.now()),
      Events: [
        { Code: 253, Parameters: { 255: room.code, 249: actors, 248: properties } },
        { Code: 17, Parameters: { 254: 0, 245: [hand, sight.bet?.min ?? -1, sight.bet?.max ?? -1] } },
      ],
    };
  },
};

const matrixSync = {
  about: "A Matrix sync: events with ages and reply links, user ids made from names, and the hand sent to one device.",
  render(sight, room) {
    const userId = (seat) => `@${room.users[seat]?.name.toLowerCase() ?? "croupier"}:example.org`;
    const eventId = (name) => `$${idAs.base64(room, name)}`;
    const event = (name, at, type, seat, content) => ({
      type, event_id: eventId(name), sender: userId(seat), origin_server_ts: at, content,
      unsigned: { age: Date.now() - at },
    });
    const members = sight.players.map(({ seat, user }) => ({
      ...event(seat, room.opened, "m.room.member", seat, { membership: "join", displayname: user.name }),
      state_key: userId(seat),
    }));
    const table = event(`table ${room.version}`, room.updated, "org.example.poch.table", null, {
      phase: sight.phase, pools: sight.pools, chips: keyed(sight.players, ({ seat, chips }) => [userId(seat), chips]),
    });
    const timeline = sight.events.map(({ id, at, seat, text }, i) => event(id, at, "m.room.message", seat, {
      msgtype: "m.notice", body: text,
      "m.relates_to": i > 0 ? { "m.in_reply_to": { event_id: eventId(sight.events[i - 1].id) } } : undefined,
    })).slice(-6);
    const joined = { state: { events: shuffled([...members, table]) }, timeline: { events: timeline, limited: true } };
    return {
      next_batch: `s${newRows()}_${newRows()}_0_1`,
      rooms: { join: { [`!${idAs.base64(room, "room", 18)}:example.org`]: joined } },
      to_device: { events: [{ type: "org.example.poch.hand", content: { cards: sight.hand.map(cardAs.symbol) } }] },
    };
  },
};

const rowChanges = {
  about: "Supabase changes under row-level security: Postgres array literals, and a row id for each own card.",
  render(sight, room) {
    const literal = (items) => `{${items.join(",")}}`;
    const change = (table, record) => ({
      topic: `realtime:game:${room.id}`, event: "postgres_changes", ref: null,
      payload: {
        ids: [idAs.number(room, table)],
        data: {
          schema: "public", table, type: "UPDATE", commit_timestamp: timeAs.iso(room.updated), errors: null,
          record: { ...record, updated_at: stampAs.postgres(room.updated) }, old_record: { id: record.id },
        },
      },
    });
    return shuffled([
      change("games", {
        id: room.id, phase: sight.phase, pools: JSON.stringify(sight.pools), turned: sight.turned,
        pile: literal(sight.pile), turn_user: room.users[sight.turn]?.id ?? null,
        turn_window: `["${stampAs.postgres(room.updated)}","${stampAs.postgres(room.updated + TURN_MS)}")`,
      }),
      ...sight.players.map(({ seat, user, chips, held, shown }) => change("seats", {
        id: user.row, game_id: room.id, user_id: user.id, seat, nickname: user.name, chips, held, shown: literal(shown),
      })),
      ...sight.hand.map((card) => change("cards", {
        id: idAs.ulid(room, `${sight.round} ${card}`), owner: sight.me.id, ...cardAs.object(card),
      })),
    ]);
  },
};

/** SvelteKit's devalue: every value has a place in one list, and containers hold places. Equal texts share one. */
function flatten(root) {
  const values = [];
  const placeOf = (value) => {
    if (typeof value === "string" && values.includes(value)) return values.indexOf(value);
    const place = values.push(null) - 1;
    if (value instanceof Date) values[place] = ["Date", value.toISOString()];
    else if (Array.isArray(value)) values[place] = value.map(placeOf);
    else if (value === null || typeof value !== "object") values[place] = value;
    else values[place] = keyed(Object.keys(value), (key) => [key, placeOf(value[key])]);
    return place;
  };
  placeOf(root);
  return values;
}

const flattenedData = {
  about: "SvelteKit page data, flattened into a list of values that point at each other, with a list of unseen cards.",
  render(sight, room) {
    const layout = { user: { id: sight.me.mongo, name: sight.me.name }, sessionExpires: new Date(room.opened + 864e5) };
    const page = {
      slug: `${room.node}-${room.code}`, phase: sight.phase, pools: sight.pools, loadedAt: new Date(),
      seats: sight.players.map(({ user, chips, held }) => ({ id: user.mongo, name: user.name, chips, held })),
      toAct: room.users[sight.turn]?.mongo ?? null, hand: sorted(sight.hand).map(cardAs.file),
      turned: maybe(sight.turned, cardAs.file), notSeenYet: sight.unseen.map(cardAs.file),
      feed: sight.events.slice(-4).map(({ id, at, text }) => ({ id: idAs.ulid(room, id, at), at: new Date(at), text })),
    };
    return { type: "data", nodes: [layout, page].map((data) => ({ type: "data", data: flatten(data), uses: {} })) };
  },
};

const grpcWeb = {
  about: "A gRPC-Web text response: binary protobuf in base64, with a time and raw ids among the cards.",
  render(sight, room) {
    const packed = (cards) => Buffer.from(cards.map(cardAs.index));
    const rawId = (uuid) => Buffer.from(uuid.replaceAll("-", ""), "hex");
    const message = protobuf([
      [1, rawId(room.id)], [2, Date.now()], [3, sight.phase], [4, sight.turn], [5, maybe(sight.turned, cardAs.index)],
      [6, packed(sorted(sight.hand))], [7, packed(sight.pile)],
      ...sight.players.map(({ user, chips, held }) => [8, [[1, rawId(user.id)], [2, chips], [3, held]]]),
      ...Object.entries(sight.pools).map(([pool, chips]) => [9, [[1, pool], [2, chips]]]),
    ]);
    const prefix = Buffer.alloc(5);
    prefix.writeUInt32BE(message.length, 1);
    return {
      headers: jumbled({
        "content-type": "application/grpc-web-text+proto", traceparent: `00-${hex(16)}-${hex(8)}-01`,
        "x-envoy-upstream-service-time": String(randomInt(1, 30)), date: timeAs.http(Date.now()),
      }),
      body: Buffer.concat([prefix, message]).toString("base64"),
      trailers: { "grpc-status": "0" },
    };
  },
};

module.exports = {
  discordEmbed, firestore, flattenedData, grpcWeb, matrixSync, photonEvents, rowChanges, serverComponents,
  soapEnvelope, stompFrames, telegramBot, turboStreams,
};

// Views as web frameworks and chat protocols send them, which keep to 2.13 and 9.14. None reads the game.
"use strict";

const { createHmac, randomInt, randomUUID } = require("node:crypto");
const { faceAs, idAs, maybe, stampAs, tag } = require("./encodings.js");
const { base64, bitmask, cardAs, hex, jumbled, keyed, nanoid, shuffled, timeAs, times } = require("./formats.js");
const { newRows } = require("./room.js");
const { sorted } = require("./view.js");

const TURN_MS = 40000;

const handAs = (sight, write) => sorted(sight.hand).map(write);
const poolLine = (sight) => Object.entries(sight.pools).map(([pool, chips]) => `${pool}=${chips}`).join(" ");
const deadline = (sight, room, write) => maybe(sight.turn, () => write(room.updated + TURN_MS));

const djangoRest = {
  about: "Django REST framework: relations as links, a page of the log with a cursor, and a request id in a header.",
  render(sight, room) {
    const link = (kind, id) => `https://poch.example/api/${kind}/${id}/`;
    const player = (seat) => link("players", room.users[seat].row);
    const log = sight.events.slice(-5).reverse();
    const cursor = (event) => encodeURIComponent(base64(`p=${stampAs.postgres(event.at)}`));
    return {
      headers: { Date: timeAs.http(Date.now()), "X-Request-ID": hex(16), "X-Runtime": `${randomInt(2, 40)}ms` },
      body: {
        url: link("games", room.id), phase: sight.phase, pools: sight.pools, to_act: maybe(sight.turn, player),
        turned: maybe(sight.turned, cardAs.object), my_cards: handAs(sight, cardAs.object),
        players: sight.players.map(({ seat, user, chips, held }) =>
          ({ url: player(seat), username: user.name, chips, card_count: held })),
        log: {
          next: maybe(log.at(-1), (event) => `${link("games", room.id)}log/?cursor=${cursor(event)}`),
          results: log.map(({ row, at, text }) => ({ url: link("events", row), created: stampAs.offset(at), text })),
        },
      },
    };
  },
};

const hasuraSubscription = {
  about: "A Hasura subscription: unordered rows, counts as aggregates, and only the seat's own card rows.",
  render(sight, room) {
    const row = (card) => ({ id: idAs.hex(room, `${sight.round} ${card}`), ...cardAs.object(card) });
    const seats = sight.players.map(({ seat, user, isMe, chips, stake, held }) => ({
      position: seat, chips, stake, user: { id: user.id, display_name: user.name },
      cards: isMe ? shuffled(sight.hand).map(row) : [], cards_aggregate: { aggregate: { count: held } },
    }));
    const game = {
      id: room.id, phase: sight.phase, trump: sight.trump, pools: jumbled(sight.pools), seats: shuffled(seats),
      updated_at: stampAs.postgres(room.updated), turn_ends_at: deadline(sight, room, stampAs.postgres),
    };
    return { type: "next", id: idAs.base64(room, `operation ${sight.seat}`, 21), payload: { data: { game } } };
  },
};

const livewireSnapshot = {
  about: "A Livewire update: the seat's own state as JSON in a string with a keyed checksum, and HTML beside it.",
  render(sight, room) {
    const data = {
      gameId: room.row, phase: sight.phase, hand: [handAs(sight, cardAs.suitFirst), { s: "arr" }],
      endsAt: deadline(sight, room, (ms) => [stampAs.offset(ms), { type: "carbon", s: "cbn" }]),
    };
    const memo = { id: sight.me.sid, name: "poch-table", path: `tables/${room.code}`, locale: "de" };
    const checksum = createHmac("sha256", room.key).update(JSON.stringify({ data, memo })).digest("hex");
    const seats = sight.players.map(({ user, chips, held }) =>
      tag("li", { "wire:key": `seat-${user.row}` }, `${user.name}: ${chips} Chips, ${held} Karten`));
    const html = tag("div", { "wire:id": memo.id }, tag("ul", {}, seats), tag("p", {}, poolLine(sight)),
      sight.moves.slice(0, 10).map((move) => tag("button", { "wire:click": `act('${move}')` }, move)));
    return { components: [{ snapshot: JSON.stringify({ data, memo, checksum }), effects: { html } }], assets: [] };
  },
};

const webForms = {
  about: "An ASP.NET Web Forms page with a signed view state, a grid of seats, and the time that it took to build.",
  render(sight, room) {
    const state = Buffer.from([room.id, sight.phase, ...sorted(sight.hand)].join("\x1e"));
    const signed = Buffer.concat([state, createHmac("sha256", room.key).update(state).digest()]);
    const hidden = (name, value) => tag("input", { type: "hidden", name, value });
    const rows = sight.players.map(({ seat, user, chips, held }) =>
      tag("tr", { id: `ctl00_Main_Seats_ctl0${seat}` }, [user.name, chips, held].map((cell) => tag("td", {}, cell))));
    return tag("form", { method: "post", action: `./Table.aspx?id=${room.row}` },
      hidden("__VIEWSTATE", base64(signed)), hidden("__EVENTVALIDATION", `/wEdAA${nanoid(42)}`),
      tag("table", {}, rows), tag("p", {}, `${sight.trump ?? "No"} trumps. ${poolLine(sight)}`),
      handAs(sight, (card) => `<img src="Card.ashx?n=${cardAs.index(card)}&amp;t=${stampAs.ticks(Date.now())}">`),
      tag("small", {}, `Built in 0.0${randomInt(10, 99)} seconds on ${timeAs.http(Date.now())}`));
  },
};

const ircLines = {
  about: "IRC over a WebSocket: tagged lines with times and message ids, and the hand in a private notice.",
  render(sight, room) {
    const channel = `#poch-${room.row}`;
    const line = (at, id, text) => `@time=${timeAs.iso(at)};msgid=${id} :dealer!bot@poch.example ${text}\r\n`;
    const names = sight.players.map(({ user, chips }) => `${user.name}(${chips})`).join(" ");
    const hand = handAs(sight, (card) => `\x03${"dh".includes(card[1]) ? "04" : "01"},00${cardAs.symbol(card)}\x0f`);
    return [
      line(room.updated, nanoid(22), `TOPIC ${channel} :${names} | ${poolLine(sight)}`),
      ...sight.events.slice(-6).map(({ at, push, text }) => line(at, push, `PRIVMSG ${channel} :${text}`)),
      line(Date.now(), nanoid(22), `NOTICE ${sight.me.name} :You hold ${hand.join(" ") || "no cards"}`),
      `PING :${hex(4).toUpperCase()}\r\n`,
    ].join("");
  },
};

const xmppStanzas = {
  about: "XMPP over BOSH: presence for each occupant in any order, delayed history, and a private message.",
  render(sight, room) {
    const jid = `${room.code}@games.poch.example`;
    const presence = sight.players.map(({ seat, user, chips, held }) =>
      tag("presence", { from: `${jid}/${user.name}`, id: nanoid(8) },
        tag("occupant-id", { id: user.token }), tag("seat", { n: seat, chips, held })));
    const history = sight.events.slice(-4).map(({ id, at, text }) => tag("message", { type: "groupchat", id },
      tag("body", {}, text), tag("delay", { xmlns: "urn:xmpp:delay", stamp: timeAs.iso(at) })));
    const own = tag("message", { type: "chat", from: jid, id: randomUUID() },
      tag("state", { phase: sight.phase, trump: sight.trump, at: stampAs.compact(room.updated), ...sight.pools },
        handAs(sight, (card) => tag("card", cardAs.object(card)))));
    return tag("body", { sid: sight.me.sid, ack: newRows() }, shuffled(presence), history, own);
  },
};

const bayeuxPoll = {
  about: "A CometD long poll: a batch of channel messages with replay ids, and the fields for setting the clock.",
  render(sight, room) {
    const now = Date.now();
    const message = (channel, data) => ({ channel, id: String(newRows()), data });
    return [
      ...sight.events.slice(-3).map(({ row, at, type, seat, cards }) => message(`/table/${room.code}`, {
        event: { replayId: row, createdDate: timeAs.iso(at) }, type, seat, cards: cards.map(faceAs.hundreds),
      })),
      message("/service/state", {
        phase: sight.phase, pools: jumbled(sight.pools), hand: sight.hand.map(faceAs.hundreds),
        seats: jumbled(keyed(sight.players, ({ seat, user, chips }) => [user.sid, { seat, nick: user.name, chips }])),
      }),
      {
        channel: "/meta/connect", clientId: sight.me.token, successful: true, advice: { timeout: 30000 },
        ext: { timesync: { tc: now - randomInt(10, 90), ts: now, p: randomInt(5) } },
      },
    ];
  },
};

const goRpc = {
  about: "JSON-RPC from a Go server: zero times for no deadline, durations in nanoseconds, and cards as bit sets.",
  render(sight, room) {
    const nano = (ms) => timeAs.iso(ms).replace("Z", `${randomInt(1e5, 1e6)}Z`).replace(/0+Z/, "Z");
    const result = {
      TableID: idAs.ulid(room, "table"), Phase: sight.phase, Pools: sight.pools,
      Hand: bitmask(sight.hand), Unseen: bitmask(sight.unseen), Pile: base64(sight.pile.map(cardAs.index)),
      Players: sight.players.map(({ user, chips, held, shown }) =>
        ({ ID: user.id, Name: user.name, Chips: chips, NumCards: held, Shown: bitmask(shown) })),
      Deadline: deadline(sight, room, nano) ?? "0001-01-01T00:00:00Z",
      Remaining: deadline(sight, room, (ms) => (ms - Date.now()) * 1e6 - randomInt(1e6)) ?? 0,
      ServerTime: nano(Date.now()),
    };
    return { jsonrpc: "2.0", id: newRows(), result };
  },
};

const parseLiveQuery = {
  about: "Parse LiveQuery updates: pointers, typed dates, and an access list whose key is the seat's user id.",
  render(sight, room) {
    const objectId = (name) => idAs.base64(room, name, 10);
    const pointer = (seat) => ({ __type: "Pointer", className: "_User", objectId: objectId(seat) });
    const update = (className, name, reader, fields) => ({
      op: "update", clientId: sight.me.id,
      object: {
        className, objectId: objectId(name), createdAt: timeAs.iso(room.opened), updatedAt: timeAs.iso(room.updated),
        ACL: { [reader]: { read: true } }, ...fields,
      },
    });
    return shuffled([
      update("Match", "match", "*", {
        phase: sight.phase, pools: sight.pools, turned: maybe(sight.turned, cardAs.constant),
        turn: maybe(sight.turn, pointer),
        ends: deadline(sight, room, (ms) => ({ __type: "Date", iso: timeAs.iso(ms) })),
        seats: sight.players.map(({ seat, user, chips }) => ({ user: pointer(seat), name: user.name, chips })),
      }),
      update("Hand", `hand ${sight.round}`, objectId(sight.seat), { cards: sight.hand.map(cardAs.constant) }),
    ]);
  },
};

const terseSocket = {
  about: "A small game's own socket protocol: one-letter keys, the position as one line, and thinking times.",
  render(sight, room) {
    const hands = sight.players.map(({ isMe, held }) => (isMe ? sorted(sight.hand).join("") : "??".repeat(held)));
    const steps = sight.events.map(({ type, seat, cards, at }, i) =>
      [type, seat, cards.join(""), at - (sight.events[i - 1]?.at ?? at)]);
    return {
      t: "full", v: room.version,
      d: {
        id: room.code + sight.me.sid.slice(0, 4), pos: `${hands.join("/")} ${sight.turned ?? "-"} ${sight.turn ?? "-"}`,
        p: sight.players.map(({ user, chips }) => ({ n: user.name, r: user.rating, c: chips })),
        b: sight.pools, steps: steps.slice(-8), clock: deadline(sight, room, (ms) => (ms - Date.now()) / 1000),
        at: room.updated,
      },
    };
  },
};

const datastarEvents = {
  about: "Datastar server-sent events in one text: signals as JSON, and an SVG table with a fresh id for its pattern.",
  render(sight, room) {
    const event = (name, data) => `event: datastar-patch-${name}\nid: ${newRows()}\ndata: ${name} ${data}\n\n`;
    const pattern = `back-${hex(4)}`;
    const seats = sight.players.map(({ seat, user, isMe, chips, held }) =>
      tag("g", { id: `p-${user.sid}`, transform: `translate(0 ${90 * seat})` },
        tag("text", {}, `${user.name} ${chips}`),
        isMe ? handAs(sight, (card, i) => tag("use", { href: `#${cardAs.file(card)}`, x: 24 * i }))
          : times(held, (i) => tag("rect", { fill: `url(#${pattern})`, x: 24 * i }))));
    const signals = {
      phase: sight.phase, trump: sight.trump, pools: sight.pools, now: Date.now(), ends: deadline(sight, room, Number),
    };
    return event("signals", JSON.stringify(signals))
      + event("elements", tag("svg", { id: "table" }, tag("pattern", { id: pattern }), seats));
  },
};

const apolloCache = {
  about: "A Next.js page with an Apollo cache in a script: entities under their ids, and references between them.",
  render(sight, room) {
    const cache = {};
    const store = (__typename, id, fields) => {
      cache[`${__typename}:${id}`] = { __typename, id, ...fields };
      return { __ref: `${__typename}:${id}` };
    };
    const card = (code) => store("Card", code, cardAs.object(code));
    const game = store("Game", idAs.cuid(room, "game"), {
      phase: sight.phase, pools: sight.pools, turned: maybe(sight.turned, card), updatedAt: timeAs.iso(room.updated),
      players: sight.players.map(({ user, isMe, chips, held }) =>
        store("Player", user.mongo, { name: user.name, chips, held, hand: isMe ? handAs(sight, card) : null })),
      "log({\"last\":3})": sight.events.slice(-3).map(({ id, at, text }) => store("Event", id, { at, text })),
    });
    const data = { page: "/game/[code]", query: { code: room.code }, props: { game, apolloState: jumbled(cache) } };
    return `<!DOCTYPE html>${tag("div", { id: "__next" }, `Round ${sight.round}`)}${
      tag("script", { id: "__NEXT_DATA__", type: "application/json", nonce: nanoid(24) }, JSON.stringify(data))}`;
  },
};

module.exports = {
  apolloCache, bayeuxPoll, datastarEvents, djangoRest, goRpc, hasuraSubscription, ircLines, livewireSnapshot,
  parseLiveQuery, terseSocket, webForms, xmppStanzas,
};

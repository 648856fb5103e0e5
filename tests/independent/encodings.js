// How the platform shapes write ids, times, cards and bytes. No randomness here is the game's own.
"use strict";

const { createHmac } = require("node:crypto");
const { cardAs, timeAs } = require("./formats.js");

const CROCKFORD = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";
const DISCORD_EPOCH = 1420070400000;
const TICKS_BEFORE_1970 = 621355968000000000n;
const SUIT_EMOJI = { c: "♣️", d: "♦️", h: "♥️", s: "♠️" };
const FRENCH_SUITS = { c: "trefle", d: "carreau", h: "coeur", s: "pique" };
const FRENCH_RANKS = { T: "10", J: "valet", Q: "dame", K: "roi", A: "as" };

/** Stands in for an id that a server would draw once and store: steady within a run, and new in the next. */
const drawn = (room, name) => createHmac("sha256", room.key).update(String(name)).digest();

const idAs = {
  hex: (room, name, length = 32) => drawn(room, name).toString("hex").slice(0, length),
  base64: (room, name, length = 43) => drawn(room, name).toString("base64url").slice(0, length),
  number: (room, name) => 1e9 + (drawn(room, name).readUInt32BE() % 1e9),
  cuid: (room, name) =>
    `c${room.opened.toString(36)}${BigInt(`0x${idAs.hex(room, name)}`).toString(36).slice(-16)}`,
  snowflake: (room, name, ms = room.opened) =>
    String((BigInt(ms - DISCORD_EPOCH) << 22n) | BigInt(drawn(room, name).readUInt32BE() >>> 10)),
  ulid(room, name, ms = room.opened) {
    const time = [...ms.toString(32).padStart(10, "0")].map((digit) => parseInt(digit, 32));
    return [...time, ...drawn(room, name).subarray(0, 16)].map((value) => CROCKFORD[value % 32]).join("");
  },
};

const stampAs = {
  postgres: (ms) => timeAs.iso(ms).replace("T", " ").replace(/\.?0*Z/, "+00"),
  offset: (ms) => timeAs.iso(ms + 2 * 3600e3).replace("Z", "+02:00"),
  compact: (ms) => timeAs.iso(ms).replace(/[-:]|\.\d+/g, ""),
  float: (ms) => ms / 1000,
  ticks: (ms) => String(BigInt(ms) * 10000n + TICKS_BEFORE_1970),
  duration: (ms) => `PT${(Math.max(0, ms) / 1000).toFixed(3)}S`,
  /** Jackson writes a LocalDateTime as its parts, down to nanoseconds. */
  jackson: (ms) => timeAs.iso(ms).match(/\d+/g).map((part, i) => Number(part) * (i === 6 ? 1e6 : 1)),
};

const faceAs = {
  emoji: (card) => SUIT_EMOJI[card[1]] + cardAs.object(card).rank,
  french: (card) => `${FRENCH_RANKS[card[0]] ?? card[0]}-${FRENCH_SUITS[card[1]]}`,
  hundreds: (card) => 100 * (cardAs.numbers(card).s + 1) + cardAs.numbers(card).v,
  nibbles: (card) => (cardAs.numbers(card).s << 4) | cardAs.numbers(card).v,
  zeroForTen: (card) => card.toUpperCase().replace("T", "0"),
};

/** For a value that may be missing, as the turned card is before a deal. */
const maybe = (value, write) => (value === null || value === undefined ? null : write(value));

function varint(number) {
  const bytes = [];
  let rest = BigInt.asUintN(64, BigInt(number));
  for (; rest > 127n; rest >>= 7n) bytes.push(Number(rest & 127n) | 128);
  return Buffer.from([...bytes, Number(rest)]);
}

/** Protobuf wire format. A message is a list of [field, value], and a value is a number, text, bytes or a message. */
function protobuf(fields) {
  return Buffer.concat(fields.filter(([, value]) => value !== null).flatMap(([field, value]) => {
    if (typeof value === "number") return [varint(field << 3), varint(value)];
    const bytes = Array.isArray(value) ? protobuf(value) : Buffer.from(value);
    return [varint((field << 3) | 2), varint(bytes.length), bytes];
  }));
}

function tag(name, attributes, ...children) {
  const written = Object.entries(attributes).filter(([, value]) => value !== null)
    .map(([key, value]) => ` ${key}="${value}"`).join("");
  return `<${name}${written}>${children.flat().join("")}</${name}>`;
}

module.exports = { faceAs, idAs, maybe, protobuf, stampAs, tag };

// The ways in which servers write cards, ids and times. No randomness here is the game's own.
"use strict";

const { randomBytes, randomInt } = require("node:crypto");

const RANKS = "23456789TJQKA";
const SUITS = "cdhs";
const SUIT_NAMES = { c: "clubs", d: "diamonds", h: "hearts", s: "spades" };
const RANK_NAMES = { T: "10", J: "jack", Q: "queen", K: "king", A: "ace" };
const GERMAN_SUITS = { c: "Kreuz", d: "Karo", h: "Herz", s: "Pik" };
const GERMAN_RANKS = { T: "10", J: "Bube", Q: "Dame", K: "König", A: "Ass" };
const GLYPH_ROWS = { s: 0x1f0a0, h: 0x1f0b0, d: 0x1f0c0, c: 0x1f0d0 };
const PUSH_LETTERS = "-0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ_abcdefghijklmnopqrstuvwxyz";

const face = (card) => card[0].replace("T", "10");

const cardAs = {
  index: (card) => SUITS.indexOf(card[1]) * RANKS.length + RANKS.indexOf(card[0]),
  object: (card) => ({ suit: SUIT_NAMES[card[1]], rank: face(card) }),
  numbers: (card) => ({ s: SUITS.indexOf(card[1]), v: RANKS.indexOf(card[0]) + 2 }),
  symbol: (card) => face(card) + "♣♦♥♠"[SUITS.indexOf(card[1])],
  suitFirst: (card) => card[1].toUpperCase() + face(card),
  file: (card) => `${RANK_NAMES[card[0]] ?? card[0]}_of_${SUIT_NAMES[card[1]]}`,
  constant: (card) => cardAs.file(card).toUpperCase(),
  german: (card) => `${GERMAN_SUITS[card[1]]} ${GERMAN_RANKS[card[0]] ?? card[0]}`,
  // Unicode has a knight between the jack and the queen.
  glyph: (card) => String.fromCodePoint(GLYPH_ROWS[card[1]] + "_A23456789TJ_QK".indexOf(card[0])),
};

/** A set of cards as one number, in decimal text because JSON has no 64-bit integers. */
const bitmask = (cards) => String(cards.reduce((bits, card) => bits | (1n << BigInt(cardAs.index(card))), 0n));

const timeAs = {
  iso: (ms) => new Date(ms).toISOString(),
  seconds: (ms) => Math.floor(ms / 1000),
  http: (ms) => new Date(ms).toUTCString(),
  sql: (ms) => timeAs.iso(ms).slice(0, 19).replace("T", " "),
  clock: (ms) => timeAs.iso(ms).slice(11, 19),
  dotNet: (ms) => `/Date(${ms})/`,
  protobuf: (ms) => ({ seconds: String(timeAs.seconds(ms)), nanos: (ms % 1000) * 1e6 }),
  ago: (ms) => (Date.now() - ms < 1000 ? "just now" : `${timeAs.seconds(Date.now() - ms)}s ago`),
};

const hex = (bytes) => randomBytes(bytes).toString("hex");
const nanoid = (length) => randomBytes(length).toString("base64url").slice(0, length);
const objectId = (ms) => timeAs.seconds(ms).toString(16) + hex(8);
const base64 = (text, flavour = "base64") => Buffer.from(text).toString(flavour);

/** A Firebase key: eight letters of time, then twelve of chance. */
function pushId(ms) {
  const digits = Array.from({ length: 8 }, (_, i) => Math.floor(ms / 64 ** (7 - i)) % 64);
  return digits.map((digit) => PUSH_LETTERS[digit]).join("") + nanoid(12);
}

function shuffled(items) {
  const result = [...items];
  for (let i = result.length - 1; i > 0; i--) {
    const j = randomInt(i + 1);
    [result[i], result[j]] = [result[j], result[i]];
  }
  return result;
}

const keyed = (items, entryOf) => Object.fromEntries(items.map(entryOf));
const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));

/** Keys in a new order each time, as from a hash map. */
const jumbled = (object) => Object.fromEntries(shuffled(Object.entries(object)));

/** The JSON Patch (RFC 6902) from one value to another. One card gone from a list is one `remove`. */
function diff(before, after, path = "") {
  if (JSON.stringify(before) === JSON.stringify(after)) return [];
  if (Array.isArray(before) && Array.isArray(after)) {
    if (before.length === after.length + 1) {
      const gone = before.findIndex((item) => !after.includes(item));
      if (gone >= 0) return [{ op: "remove", path: `${path}/${gone}` }];
    }
    if (after.length === before.length + 1 && before.every((item, i) => item === after[i])) {
      return [{ op: "add", path: `${path}/-`, value: after.at(-1) }];
    }
  }
  const areObjects = [before, after].every((value) => value && typeof value === "object");
  if (!areObjects || String(Object.keys(before)) !== String(Object.keys(after))) {
    return [{ op: "replace", path, value: after }];
  }
  return Object.keys(after).flatMap((key) => diff(before[key], after[key], `${path}/${key}`));
}

module.exports = {
  base64, bitmask, cardAs, diff, hex, jumbled, keyed, nanoid, objectId, pushId, shuffled, timeAs, times,
};

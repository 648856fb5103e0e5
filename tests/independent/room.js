// What a web server keeps around one game: users, ids, stamps and versions. None of it depends on hidden cards.
"use strict";

const { randomBytes, randomInt, randomUUID } = require("node:crypto");
const { diff, hex, keyed, nanoid, objectId, pushId, shuffled } = require("./formats.js");

const NAMES = ["Anke", "Bruno", "Cleo", "Dieter", "Elif", "Femi", "Greta", "Hugo", "Ines", "Jonas", "AceHigh", "K9"];
const PATCHES_KEPT = 12;

// Like a database sequence, this outlives a game and is shared with other tables.
let lastRow = randomInt(1e4, 1e6);

/** The first of `count` consecutive row ids. */
function newRows(count = 1) {
  const first = lastRow + 1 + randomInt(3);
  lastRow = first + count - 1;
  return first;
}

class Room {
  constructor(game) {
    this.game = game;
    this.opened = Date.now();
    this.id = randomUUID();
    this.code = nanoid(9);
    this.row = newRows();
    this.key = randomBytes(32);
    this.node = `eu-${randomInt(1, 4)}`;
    this.version = 0;
    this.updated = this.opened;
    const names = shuffled(NAMES);
    this.users = game.seats.map((seat) => ({
      id: randomUUID(), sid: nanoid(20), row: newRows(), mongo: objectId(this.opened), token: hex(16),
      name: names[seat], avatar: randomInt(1, 7), rating: randomInt(1200, 1800),
    }));
    this.stamps = new WeakMap();
    this.deals = new WeakMap();
    this.documents = [];
    this.patches = game.seats.map(() => []);
  }

  /** Notes a deal or a move. */
  touch() {
    this.version += 1;
    this.updated = Date.now();
    for (const event of this.game.round.events) this.stampOf(event);
  }

  stampOf(event) {
    if (!this.stamps.has(event)) {
      const at = Date.now();
      this.stamps.set(event, { at, id: randomUUID(), row: newRows(), push: pushId(at) });
    }
    return this.stamps.get(event);
  }

  /** What is drawn afresh for each round: a salt, a block of row ids, and an alias for each card. */
  get deal() {
    const round = this.game.round ?? this;
    if (!this.deals.has(round)) {
      const aliases = keyed(this.game.freshPack(), (card) => [card, nanoid(10)]);
      this.deals.set(round, { salt: hex(16), firstRow: newRows(52), aliases });
    }
    return this.deals.get(round);
  }

  /** Keeps the latest changes to a seat's document, for clients that have fallen behind. */
  track(seat, document) {
    const before = this.documents[seat];
    this.documents[seat] = document;
    if (!before) return;
    const patch = { version: this.version, at: this.updated, id: hex(6), ops: diff(before, document) };
    this.patches[seat] = [...this.patches[seat], patch].slice(-PATCHES_KEPT);
  }
}

module.exports = { Room, newRows };

// Shuffling (2.12) and hand ranking (chapter 4). A card is its protocol string, such as "Td".
"use strict";

const { createHash } = require("node:crypto");

const SUITS = ["s", "h", "d", "c"];

/** The sfc32 generator, started from a hash of any text. */
class Random {
  constructor(seed) {
    const digest = createHash("sha256").update(seed).digest();
    this.words = [0, 4, 8, 12].map((offset) => digest.readInt32LE(offset));
  }

  below(bound) {
    const [a, b, c, d] = this.words;
    const sum = (a + b + d) | 0;
    this.words = [b ^ (b >>> 9), (c + (c << 3)) | 0, (((c << 21) | (c >>> 11)) + sum) | 0, (d + 1) | 0];
    return Math.floor(((sum >>> 0) / 2 ** 32) * bound);
  }

  shuffled(items) {
    const result = [...items];
    for (let i = result.length - 1; i > 0; i--) {
      const j = this.below(i + 1);
      [result[i], result[j]] = [result[j], result[i]];
    }
    return result;
  }
}

class Ranking {
  constructor(rules, trump) {
    this.rules = rules;
    this.trump = trump;
  }

  /** From 1 up, so that 0 can stand for no card. */
  height(card) {
    return this.rules.rankOrder.indexOf(card[0]) + 1;
  }

  /** The hand's cards grouped by rank: larger groups first, then higher ones. */
  groups(hand) {
    const byRank = {};
    for (const card of hand) (byRank[card[0]] ??= []).push(card);
    return Object.values(byRank).sort((a, b) => b.length - a.length || this.height(b[0]) - this.height(a[0]));
  }

  setOf(hand) {
    return this.groups(hand)[0];
  }

  hasTrump(cards) {
    return cards.some((card) => card[1] === this.trump);
  }

  sideHeights(hand, set) {
    return hand.filter((card) => !set.includes(card)).map((card) => this.height(card)).sort((a, b) => b - a);
  }

  /** Numbers to compare from the left. */
  key(hand) {
    const set = this.setOf(hand);
    const tieBreak = this.rules.tie_break === "trump" ? [Number(this.hasTrump(set))] : this.sideHeights(hand, set);
    return [set.length, this.height(set[0]), ...tieBreak];
  }

  compare(first, second) {
    const [a, b] = [this.key(first), this.key(second)];
    for (let i = 0; i < Math.max(a.length, b.length); i++) {
      if (a[i] !== b[i]) return Math.sign((a[i] ?? 0) - (b[i] ?? 0));
    }
    return 0;
  }
}

module.exports = { SUITS, Random, Ranking };

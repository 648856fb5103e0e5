// The boxed game of Poch for 2 to 8 players. Numbers in comments are rules of the spec.
// A card is { rank, suit }: a rank from 7 to 14 (the ace) and one of SUITS.
"use strict";

const { createHash, randomUUID } = require("node:crypto");

const MIN_PLAYERS = 2;
const MAX_PLAYERS = 8;
const SUITS = ["clubs", "diamonds", "hearts", "spades"];
const [SEVEN, EIGHT, NINE, TEN, JACK, QUEEN, KING, ACE] = [7, 8, 9, 10, 11, 12, 13, 14];
const RANKS = [SEVEN, EIGHT, NINE, TEN, JACK, QUEEN, KING, ACE];

// The trumps that one hand must hold to win each plate (3.1, 3.3, 3.4).
const PRIZES = {
  ace: [ACE],
  king: [KING],
  queen: [QUEEN],
  jack: [JACK],
  ten: [TEN],
  marriage: [KING, QUEEN],
  sequence: [SEVEN, EIGHT, NINE],
};
// In the board's order (1.6), which a short ante follows.
const PLATES = [...Object.keys(PRIZES), "joker", "middle"];

/** Thrown before anything has changed, so the game can go on (8.3). */
class IllegalMove extends Error {}

function insist(condition, reason) {
  if (!condition) throw new IllegalMove(reason);
}

const sameCard = (a, b) => a.rank === b.rank && a.suit === b.suit;
const holds = (hand, card) => hand.some((held) => sameCard(held, card));
const canStart = (card) => card.rank === SEVEN || card.rank === ACE;

/** Returns a function that draws an integer below its argument. Close seeds give unrelated draws. */
function seededRandom(seed) {
  let draws = 0;
  return (bound) => createHash("sha256").update(`${seed}/${draws++}`).digest().readUIntBE(0, 6) % bound;
}

/** A Fisher-Yates shuffle of a fresh pack (2.12). */
function shuffledPack(random) {
  const pack = SUITS.flatMap((suit) => RANKS.map((rank) => ({ rank, suit })));
  for (let i = pack.length - 1; i > 0; i--) {
    const j = random(i + 1);
    [pack[i], pack[j]] = [pack[j], pack[i]];
  }
  return pack;
}

/** A hand's best set as one number: size, then rank, then the trump card (4.1 to 4.6). */
function strength(hand, trump) {
  const score = ({ rank }) => {
    const size = hand.filter((card) => card.rank === rank).length;
    return size * 100 + rank * 2 + (holds(hand, { rank, suit: trump }) ? 1 : 0);
  };
  return Math.max(...hand.map(score));
}

/** 1 if the first hand is better, -1 if it is worse, 0 if they are tied. */
function compareHands(first, second, trump) {
  return Math.sign(strength(first, trump) - strength(second, trump));
}

class Game {
  /** Everything but `playerCount` is optional; `chips` and `plates` resume a game. */
  constructor({ playerCount, seed = randomUUID(), chips, plates = {}, dealer = 0 }) {
    if (!(playerCount >= MIN_PLAYERS && playerCount <= MAX_PLAYERS)) {
      throw new RangeError(`the game is for ${MIN_PLAYERS} to ${MAX_PLAYERS} players`);
    }
    this.random = seededRandom(seed);
    this.players = Array.from({ length: playerCount }, (_, seat) => ({
      seat,
      chips: chips?.[seat] ?? Math.floor(100 / playerCount), // 1.7
      hand: [],
      stake: 0,
    }));
    this.plates = Object.fromEntries(PLATES.map((plate) => [plate, plates[plate] ?? 0]));
    this.nextDealer = this.players[dealer];
    this.stage = "waiting"; // then "betting", "shedding", and "waiting" again or "finished"
    this.current = null; // the player to move
  }

  // ---- What a player can do ----

  /**
   * Antes, deals and pays the sweepstake. Shuffles unless it is given { hands, turned }.
   * Returns { dealer, hands, turned }, with the hands as they were dealt.
   */
  startRound(arranged) {
    insist(this.stage === "waiting", "no deal is due");
    this.dealer = this.nextDealer;
    const { hands, turned } = arranged ?? this.#dealCards();
    this.trump = turned.suit;
    this.direction = null; // +1 or -1 once the first card is played
    this.dueCard = null;
    for (const player of this.players) {
      player.hand = [...hands[player.seat]];
      player.stake = 0;
      for (const plate of PLATES.slice(0, player.chips)) this.#put(player, plate, 1); // 2.1, 2.2
    }
    this.#paySweepstake();
    this.stage = "betting";
    this.current = this.#leftOf(this.dealer); // 5.1
    return { dealer: this.dealer.seat, hands, turned };
  }

  /** What the player to move may do. `bets` is { min, max }, or null if it cannot bet. */
  choices() {
    const none = { fold: false, call: false, bets: null, cards: [], suits: [] };
    if (this.stage === "betting") return { ...none, ...this.#bettingChoices() };
    if (this.stage !== "shedding") return none;
    if (this.direction === null) return { ...none, cards: this.current.hand.filter(canStart) }; // 6.5
    if (this.dueCard) return { ...none, cards: [this.dueCard] }; // 6.8
    return { ...none, suits: SUITS.filter((suit) => this.#firstHeld(suit)) }; // 6.10
  }

  fold(seat) {
    insist(this.#choicesOf(seat).fold, "you cannot pass now");
    this.#speak(0);
  }

  call(seat) {
    insist(this.#choicesOf(seat).call, "you cannot call now");
    this.#speak(this.#highestStake());
  }

  bet(seat, amount) {
    const { bets } = this.#choicesOf(seat);
    const allowed = bets && Number.isInteger(amount) && amount >= bets.min && amount <= bets.max;
    insist(allowed, "you cannot bet that amount now");
    this.#speak(amount);
  }

  playCard(seat, card) {
    insist(holds(this.#choicesOf(seat).cards, card), "you cannot play that card now");
    const player = this.current;
    player.hand = player.hand.filter((held) => !sameCard(held, card));
    this.direction ??= card.rank === SEVEN ? 1 : -1; // 6.7
    if (player.hand.length === 0) this.#goOut(player);
    else this.#continueSuit(card.suit);
  }

  nameSuit(seat, suit) {
    insist(this.#choicesOf(seat).suits.includes(suit), "you cannot name that suit now");
    this.#continueSuit(suit);
  }

  /** The seats with the most chips (7.16). */
  richestSeats() {
    const most = Math.max(...this.players.map((player) => player.chips));
    return this.players.filter((player) => player.chips === most).map((player) => player.seat);
  }

  // ---- Seats and chips ----

  #choicesOf(seat) {
    insist(this.current?.seat === seat, "it is not your turn");
    return this.choices();
  }

  #leftOf(player) {
    return this.players[(player.seat + 1) % this.players.length];
  }

  #clockwiseFrom({ seat }) {
    return [...this.players.slice(seat), ...this.players.slice(0, seat)];
  }

  #put(player, plate, amount) {
    player.chips -= amount;
    this.plates[plate] += amount;
  }

  #collect(player, plate) {
    player.chips += this.plates[plate];
    this.plates[plate] = 0;
  }

  // ---- Deal and sweepstake ----

  #dealCards() {
    const pack = shuffledPack(this.random);
    const size = Math.min(8, Math.floor(pack.length / this.players.length)); // 2.6
    const hands = this.players.map(() => pack.splice(0, size));
    return { hands, turned: hands[this.dealer.seat].at(-1) }; // 2.7
  }

  #paySweepstake() {
    for (const [plate, ranks] of Object.entries(PRIZES)) {
      const wins = ({ hand }) => ranks.every((rank) => holds(hand, { rank, suit: this.trump }));
      const winner = this.players.find(wins);
      if (winner) this.#collect(winner, plate);
    }
  }

  // ---- Betting ----

  #highestStake() {
    return Math.max(...this.players.map((player) => player.stake));
  }

  // Everyone speaks once (5.12), so the player to move has no stake yet.
  #bettingChoices() {
    const highest = this.#highestStake();
    const { chips } = this.current;
    const bets = chips > highest ? { min: highest + 1, max: chips } : null; // 5.10, 5.21
    if (highest === 0) return { bets, fold: bets === null }; // 5.3, 5.4
    return { bets, fold: true, call: chips >= highest }; // 5.8, 5.22
  }

  #speak(stake) {
    this.current.stake = stake;
    this.#put(this.current, "middle", stake); // 5.11
    if (this.current === this.dealer) this.#showdown();
    else this.current = this.#leftOf(this.current);
  }

  #showdown() {
    const eldest = this.#leftOf(this.dealer);
    let winner = null;
    // Any stake keeps a player in (5.13), and the earlier seat keeps a tie (4.9).
    for (const player of this.#clockwiseFrom(eldest).filter(({ stake }) => stake > 0)) {
      if (!winner || compareHands(player.hand, winner.hand, this.trump) > 0) winner = player;
    }
    if (winner) {
      this.#collect(winner, "middle"); // 5.29
      this.#collect(winner, "joker"); // 5.31
    }
    this.#startShedding(winner ?? eldest); // 6.2, 6.3
  }

  // ---- Play-out ----

  #startShedding(leader) {
    this.stage = "shedding";
    this.current = this.#clockwiseFrom(leader).find(({ hand }) => hand.some(canStart)); // 6.6
    if (!this.current) this.#endRound(); // 6.12
  }

  /** The first card of the suit, in the round's direction, that some hand holds (6.9, 6.11). */
  #firstHeld(suit) {
    const held = this.players.flatMap(({ hand }) => hand).filter((card) => card.suit === suit);
    return held.sort((a, b) => (a.rank - b.rank) * this.direction)[0] ?? null;
  }

  // When the suit is used up, the turn stays with its last player, who names the next.
  #continueSuit(suit) {
    this.dueCard = this.#firstHeld(suit);
    if (this.dueCard) this.current = this.players.find(({ hand }) => holds(hand, this.dueCard));
  }

  #goOut(winner) {
    for (const player of this.players) {
      const payment = Math.min(player.hand.length, player.chips); // 6.26, 6.28
      player.chips -= payment;
      winner.chips += payment;
    }
    this.#endRound();
  }

  #endRound() {
    this.current = null;
    this.nextDealer = this.#leftOf(this.dealer); // 7.9
    this.stage = this.players.some(({ chips }) => chips === 0) ? "finished" : "waiting"; // 7.4, 7.6
  }
}

module.exports = { Game, IllegalMove, compareHands, MIN_PLAYERS, MAX_PLAYERS };

// Adapter protocol 1 (chapter 9 of the spec) for engine.js. It translates, and holds no rules.
"use strict";

const readline = require("node:readline");
const { Game, IllegalMove, compareHands, MIN_PLAYERS, MAX_PLAYERS } = require("./engine.js");

// ---- The protocol's words and the engine's ----

const RANK_LETTERS = "23456789TJQKA";
const SUITS = { c: "clubs", d: "diamonds", h: "hearts", s: "spades" };
const PHASES = { waiting: "deal", betting: "bet", shedding: "play", finished: "over" };
const POOL_OF_PLATE = { joker: "poch", middle: "centre" };
const PLATE_OF_POOL = { poch: "joker", centre: "middle" };
const TABLES = Array.from({ length: MAX_PLAYERS - MIN_PLAYERS + 1 }, (_, i) => MIN_PLAYERS + i);

const readCard = ([rank, suit]) => ({ rank: RANK_LETTERS.indexOf(rank) + 2, suit: SUITS[suit] });
const showCard = ({ rank, suit }) => RANK_LETTERS[rank - 2] + suit[0];
const readHands = (hands) => hands.map((hand) => hand.map(readCard));
const showHands = (hands) => hands.map((hand) => hand.map(showCard));
const renameKeys = (object, names) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [names[key] ?? key, value]));
const isBoxed = ({ base, options = {} } = { base: "boxed" }) =>
  base === "boxed" && Object.keys(options).length === 0;

function showChoices({ fold, call, bets, cards, suits }) {
  return [
    ...(fold ? ["pass"] : []),
    ...(call ? ["call"] : []),
    ...(bets ? [`bet ${bets.min}..${bets.max}`] : []),
    ...cards.map((card) => `play ${showCard(card)}`),
    ...suits.map((suit) => `suit ${suit[0]}`),
  ];
}

function showState(game) {
  return {
    phase: PHASES[game.stage],
    turn: game.current?.seat ?? null,
    stacks: game.players.map((player) => player.chips),
    pools: renameKeys(game.plates, POOL_OF_PLATE),
    hands: showHands(game.players.map((player) => player.hand)),
    legal: showChoices(game.choices()),
    winners: game.stage === "finished" ? game.richestSeats() : undefined,
  };
}

// ---- One handler for each op ----

// Each gets the request and a `table`, an object that keeps the game in play.
const HANDLERS = {
  hello: () => ({
    protocol: 1,
    name: "boxed-poch-js",
    version: "1.0",
    rules: [{ base: "boxed" }],
    players: TABLES,
    can: ["deal", "stacks", "pools", "dealer", "rank", "ahead"],
  }),

  new({ players, rules, seed, stacks, pools = {}, dealer }, table) {
    if (!isBoxed(rules)) return { unsupported: "only the boxed game" };
    if (!TABLES.includes(players)) return { unsupported: `no table of ${players}` };
    const plates = renameKeys(pools, PLATE_OF_POOL);
    table.game = new Game({ playerCount: players, seed, chips: stacks, plates, dealer });
    return { state: showState(table.game) };
  },

  deal({ hands, turned }, { game }) {
    const dealt = game.startRound(hands && { hands: readHands(hands), turned: readCard(turned) });
    return {
      dealer: dealt.dealer,
      hands: showHands(dealt.hands),
      turned: showCard(dealt.turned),
      state: showState(game),
    };
  },

  move({ seat, move }, { game }) {
    const [verb, word] = move.split(" ");
    if (verb === "pass") game.fold(seat);
    else if (verb === "call") game.call(seat);
    else if (verb === "bet") game.bet(seat, Number(word));
    else if (verb === "play") game.playCard(seat, readCard(word));
    else if (verb === "suit") game.nameSuit(seat, SUITS[word]);
    else return { unsupported: `the engine has no move "${verb}"` };
    return { state: showState(game) };
  },

  rank({ rules, trump, pairs }) {
    if (!isBoxed(rules)) return { unsupported: "only the boxed game" };
    return { order: pairs.map((pair) => compareHands(...readHands(pair), SUITS[trump])) };
  },
};

function answer(request, table) {
  if (!Object.hasOwn(HANDLERS, request.op)) return { unsupported: `no op "${request.op}"` };
  try {
    return HANDLERS[request.op](request, table);
  } catch (error) {
    // Only a rejection on purpose is a refusal; any other exception is a crash (9.5).
    if (!(error instanceof IllegalMove)) return { error: error.stack };
    return { refused: error.message, state: showState(table.game) };
  }
}

// From the text of a request to the text of its reply. server.js uses this too.
function replyTo(text, table) {
  let request;
  try {
    request = JSON.parse(text);
  } catch (error) {
    return JSON.stringify({ id: null, error: `the request is not JSON: ${error.message}` });
  }
  const reply = (one) => ({ id: one?.id, ...answer(one ?? {}, table) });
  // Over HTTP, requests that are sent ahead come as one array (9.17).
  return JSON.stringify(Array.isArray(request) ? request.map(reply) : reply(request));
}

module.exports = { replyTo };

if (require.main === module) {
  const table = { game: null };
  readline.createInterface({ input: process.stdin }).on("line", (line) => {
    console.log(replyTo(line, table));
  });
}

// Runs a file from `poch vectors` on an adapter:  node run.js boxed.json node adapter.js
"use strict";
const { deepStrictEqual: expect } = require("node:assert");
const { isDeepStrictEqual: same } = require("node:util");
const [file, program, ...words] = process.argv.slice(2);
const vectors = JSON.parse(require("node:fs").readFileSync(file, "utf8"));
const child = require("node:child_process").spawn(program, words, { stdio: ["pipe", "pipe", "inherit"] });
const lines = require("node:readline").createInterface({ input: child.stdout })[Symbol.asyncIterator]();
let id = 0, doing = {};

async function ask(request, about = doing) {
  doing = { rules: about.rules, request };
  child.stdin.write(JSON.stringify({ id: ++id, rules: vectors.rule_set, seed: id, ...request }) + "\n");
  const reply = JSON.parse((await lines.next()).value ?? '{"error": "the adapter has exited"}');
  if ("error" in reply) throw new Error(reply.error);
  return reply;
}
const sizes = (hands) => hands.map((hand) => hand.length);
function moveList(legal) { // one spelling for each set of moves
  const spans = legal.filter((move) => move.startsWith("bet ")).map((move) => move.slice(4).split(".."));
  const edges = spans.flatMap(([least, most = least]) => [+least, most === "" ? Infinity : +most + 1]);
  const bets = edges.filter((edge) => edges.indexOf(edge) === edges.lastIndexOf(edge));
  return [...bets, ...legal.filter((move) => !move.startsWith("bet ")).map((move) => move.split(" ").sort())].sort();
}
const matches = (got, want) => got && got.phase === want.phase && (got.turn ?? null) === want.turn
  && same(got.stacks, want.stacks) && (got.winners ?? []).every((seat) => want.winners.includes(seat))
  && same(Object.fromEntries(Object.entries(got.pools).filter(([, chips]) => chips)), want.pools)
  && (!want.hands || same(got.hands?.map((hand) => [...hand].sort().join(" ")), want.hands))
  && (!got.legal || same(moveList(got.legal), moveList(want.legal)));

const RUN = {
  async tables(table) {
    const { players, stack, pack } = table, seen = new Set();
    for (let round = 0; round < 100; round++) {
      const { stacks, pools } = (await ask({ op: "new", players }, table)).state;
      expect(stacks, Array(players).fill(stack ?? Math.max(stacks[0], table.least_stack)));
      expect(Object.values(pools).filter(Boolean), []);
      const { dealer, hands, turned } = await ask({ op: "deal" }), cards = hands.flat();
      expect(sizes([...hands.slice(dealer + 1), ...hands.slice(0, dealer + 1)]), table.sizes);
      expect(hands.findIndex((hand) => hand.includes(turned)), table.dealer_holds_turned ? dealer : -1);
      expect([...new Set(cards)], cards);
      for (const card of [...cards, turned]) seen.add(card);
    }
    expect([...seen].sort(), pack);
  },
  comparisons: async (pair) => expect((await ask({ op: "rank", trump: pair.trump, pairs: [pair.hands] }, pair)).order, [pair.order]),
  async games({ steps, next_deal: next }) {
    steps.forEach((step, at) => (step.state = { ...steps[at - 1]?.state, ...step.state }));
    for (let at = 0; at < steps.length; at++) {
      const step = steps[at], reply = await ask(step.request, step);
      expect([reply.dealer, "refused" in reply && !step.forced], [step.dealer, false]);
      while (!matches(reply.state, steps[at].state)) // the engine may have made forced moves itself
        if (!steps[++at]?.forced) throw new Error(`expected ${JSON.stringify(step.state)}\ngot ${JSON.stringify(reply)}`);
      for (const illegal of steps[at].illegal ?? []) {
        const answer = await ask(illegal.request, illegal);
        if (!("unsupported" in answer || ("refused" in answer && matches(answer.state, steps[at].state))))
          throw new Error("the illegal move was accepted, or changed the game");
      }
    }
    const dealt = next && (await ask({ op: "deal" }, next));
    if (dealt) expect([dealt.dealer, sizes(dealt.hands)], [next.dealer, next.sizes]);
  },
};
(async () => {
  expect(vectors.format, 1);
  const hello = await ask({ op: "hello", protocol: 1 }), counts = { passed: 0, failed: 0, skipped: 0 };
  const NEEDS = { tables: [], comparisons: ["rank"], games: ["deal", "stacks", "pools", "dealer"] };
  for (const kind in RUN)
    for (const [number, each] of vectors[kind].entries()) {
      const able = NEEDS[kind].every((it) => hello.can?.includes(it)) && (!each.players || hello.players.includes(each.players));
      const error = able && (await RUN[kind](each).catch((error) => error));
      if (error) console.log(`${kind}[${number}], rules ${doing.rules}: ${JSON.stringify(doing.request)}\n${error.message}\n`);
      counts[!able ? "skipped" : error ? "failed" : "passed"]++;
    }
  console.log(JSON.stringify(counts));
  process.exitCode = counts.failed ? 1 : counts.passed ? 0 : 2;
  child.stdin.end();
})();

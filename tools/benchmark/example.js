// The JavaScript example for benchmarks:  node example.js (ahead | plain) [DELAY_MILLISECONDS]
// `plain` takes away the ability `ahead`. With a delay it is a server, and prints its URL.
"use strict";

const { replyTo } = require("../../conformance/examples/javascript/adapter.js");

const [kind, delay] = process.argv.slice(2);
const table = { game: null };

function answer(text) {
  const reply = replyTo(text, table);
  return kind === "plain" && text.includes('"hello"') ? reply.replace(',"ahead"', "") : reply;
}

if (delay === undefined) {
  const lines = require("node:readline").createInterface({ input: process.stdin });
  lines.on("line", (line) => console.log(answer(line)));
} else {
  const server = require("node:http").createServer((request, response) => {
    let body = "";
    request.on("data", (piece) => (body += piece));
    request.on("end", () => setTimeout(() => response.end(answer(body)), Number(delay)));
  });
  server.listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${server.address().port}/`));
}

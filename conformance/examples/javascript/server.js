// The adapter behind a URL (rule 9.16):  node server.js [PORT] [IDLE_MILLISECONDS]
// It shows every hand, so it is for tests only, and listens only on this machine.
"use strict";

const { randomUUID } = require("node:crypto");
const http = require("node:http");
const { replyTo } = require("./adapter.js");

const [port = 8000, idle = 5000] = process.argv.slice(2).map(Number);
const MOST_TABLES = 1000;

// A cookie gives each client a table of its own, so that `poch check --jobs` can use several.
const tables = new Map();

function tableFor(request, response) {
  let name = /\btable=([\w-]+)/.exec(request.headers.cookie ?? "")?.[1];
  const table = tables.get(name) ?? { game: null };
  if (!tables.delete(name)) {
    name = randomUUID();
    response.setHeader("Set-Cookie", `table=${name}`);
  }
  tables.set(name, table); // now the last in the map, whose first has been idle longest
  if (tables.size > MOST_TABLES) tables.delete(tables.keys().next().value);
  return table;
}

const server = http.createServer((request, response) => {
  if (request.url.split("?")[0] !== "/poch") return response.writeHead(404).end();
  if (request.method !== "POST") return response.writeHead(405, { Allow: "POST" }).end();
  let body = "";
  request.setEncoding("utf8");
  request.on("data", (piece) => (body += piece));
  request.on("end", () => {
    const reply = replyTo(body, tableFor(request, response));
    response.setHeader("Content-Type", "application/json");
    response.end(reply);
  });
});

server.keepAliveTimeout = idle;
server.listen(port, "127.0.0.1", () => {
  console.log(`http://127.0.0.1:${server.address().port}/poch`);
});

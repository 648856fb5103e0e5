// A second engine for every rule set, written from the spec alone, to test the suite against.
"use strict";

const readline = require("node:readline");
const { parseArgs } = require("node:util");
const { FAMILY_RULES } = require("./family_rules.js");
const { FAULTS: FIRST_FAULTS } = require("./faults.js");
const { FIFTH_FAULTS } = require("./fifth_faults.js");
const { FIFTH_HARD_FAULTS } = require("./fifth_hard_faults.js");
const { FOURTH_FAULTS } = require("./fourth_faults.js");
const { FOURTH_HARD_FAULTS } = require("./fourth_hard_faults.js");
const { THIRD_FAULTS } = require("./third_faults.js");
const { THIRD_HARD_FAULTS } = require("./third_hard_faults.js");
const { HARD_FAULTS } = require("./hard_faults.js");
const { LEAKS } = require("./leaks.js");
const { PLAYERS } = require("./players.js");
const { Rules } = require("./rules.js");
const { Server } = require("./server.js");
const { SHAPES, ShapedServer } = require("./shapes.js");

const FAULTS = [
  FIRST_FAULTS, HARD_FAULTS, THIRD_FAULTS, THIRD_HARD_FAULTS, FOURTH_FAULTS, FOURTH_HARD_FAULTS,
  FIFTH_FAULTS, FIFTH_HARD_FAULTS,
].flat();
const ABILITIES = ["deal", "stacks", "pools", "dealer", "rank", "view", "ahead"];
const USAGE = `usage: node adapter.js [--rules JSON]... [--can ${ABILITIES} | --can none] [--no-legal]
         [--forced waits|makes|sometimes] [--ignore-seed] [--fault ID]... [--list-faults]
         [--humans SEAT,... | --humans none] [--made all|choices|nothing]
         [--noisy] [--leak ID]... [--list-leaks]
         [--shape ID] [--list-shapes] [--player ID] [--list-players]
         [--family ID] [--family-bug] [--list-families]`;
const FLAGS = {
  rules: { type: "string", multiple: true },
  can: { type: "string" },
  "no-legal": { type: "boolean" },
  forced: { type: "string" },
  "ignore-seed": { type: "boolean" },
  fault: { type: "string", multiple: true },
  "list-faults": { type: "boolean" },
  humans: { type: "string" },
  made: { type: "string" },
  noisy: { type: "boolean" },
  leak: { type: "string", multiple: true },
  "list-leaks": { type: "boolean" },
  shape: { type: "string" },
  "list-shapes": { type: "boolean" },
  player: { type: "string" },
  "list-players": { type: "boolean" },
  family: { type: "string" },
  "family-bug": { type: "boolean" },
  "list-families": { type: "boolean" },
};

function oneOf(known, value, flag) {
  if (!known.includes(value)) throw new Error(`${flag} does not know ${JSON.stringify(value)}`);
  return value;
}

/** The entry with this id, or null if the flag is not given. */
function readEntry(entries, id, flag) {
  if (id === undefined) return null;
  oneOf(entries.map((entry) => entry.id), id, flag);
  return entries.find((entry) => entry.id === id);
}

function readRules(text) {
  try {
    const claim = JSON.parse(text);
    new Rules(claim);
    return claim;
  } catch (error) {
    throw new Error(`--rules ${text}: ${error.message}`);
  }
}

/** The seats that wait for their moves, or null for all of them. */
function readHumans(text) {
  if (text === undefined) return null;
  return text === "none" ? [] : text.split(",").map((seat) => Number(oneOf([..."0123456789"], seat, "--humans")));
}

function readSettings() {
  const { values } = parseArgs({ options: FLAGS });
  const can = values.can === "none" ? [] : (values.can?.split(",") ?? ABILITIES);
  const ids = FAULTS.map((fault) => fault.id);
  const leakIds = LEAKS.map((leak) => leak.id);
  const humans = readHumans(values.humans);
  if (values.shape && (values.noisy || values.leak)) throw new Error("--shape replaces the view of --noisy and --leak");
  const family = readEntry(FAMILY_RULES, values.family, "--family");
  if (values["family-bug"] && !family) throw new Error("--family-bug needs --family");
  const usualRules = family ? [family.rules] : ["boxed", "historic", "modern"].map((base) => ({ base }));
  return {
    rules: values.rules?.map(readRules) ?? usualRules,
    can: can.map((ability) => oneOf(ABILITIES, ability, "--can")),
    legal: !values["no-legal"],
    forced: oneOf(["waits", "makes", "sometimes"], values.forced ?? "waits", "--forced"),
    ignoreSeed: Boolean(values["ignore-seed"]),
    faults: (values.fault ?? []).map((id) => oneOf(ids, id, "--fault")),
    listFaults: Boolean(values["list-faults"]),
    humans,
    // With no computer players, `--forced` is there to test moves that are made untold (9.10).
    made: oneOf(["all", "choices", "nothing"], values.made ?? (humans ? "all" : "nothing"), "--made"),
    noisy: Boolean(values.noisy),
    leaks: (values.leak ?? []).map((id) => oneOf(leakIds, id, "--leak")),
    listLeaks: Boolean(values["list-leaks"]),
    shape: readEntry(SHAPES, values.shape, "--shape"),
    listShapes: Boolean(values["list-shapes"]),
    player: readEntry(PLAYERS, values.player, "--player"),
    listPlayers: Boolean(values["list-players"]),
    family,
    familyBug: Boolean(values["family-bug"]),
    listFamilies: Boolean(values["list-families"]),
  };
}

function reply(server, line) {
  try {
    const request = JSON.parse(line);
    return { ...server.answer(request), id: request.id };
  } catch (error) {
    return { error: `the request is not a JSON object: ${error.message}`, id: null };
  }
}

function main() {
  let settings;
  try {
    settings = readSettings();
  } catch (error) {
    console.error(`${error.message}\n${USAGE}`);
    process.exitCode = 2;
    return;
  }
  if (settings.listFaults || settings.listLeaks) {
    console.log(JSON.stringify(settings.listFaults ? FAULTS : LEAKS, null, 2));
    return;
  }
  if (settings.listShapes || settings.listPlayers) {
    console.log(JSON.stringify(settings.listShapes ? SHAPES : PLAYERS, null, 2));
    return;
  }
  if (settings.listFamilies) {
    console.log(JSON.stringify(FAMILY_RULES, null, 2));
    return;
  }
  settings.family?.install();
  if (settings.familyBug) settings.family.bug.install();
  for (const fault of FAULTS) if (settings.faults.includes(fault.id)) fault.install();
  for (const leak of LEAKS) if (settings.leaks.includes(leak.id)) leak.install();
  const server = settings.shape ? new ShapedServer(settings) : new Server(settings);
  readline.createInterface({ input: process.stdin }).on("line", (line) => {
    process.stdout.write(`${JSON.stringify(reply(server, line))}\n`);
  });
}

main();

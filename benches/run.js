// usage: node benches/run.js [TABLE...]
// Prints the tables of docs/performance.md: all of them, or those named.

import { cpus } from "node:os";
import * as browser from "./browser.js";
import { follow } from "./follow.js";
import { generatorName } from "./inputs.js";
import { scalarLoops } from "./interpreter.js";
import { models } from "./models.js";
import * as native from "./native.js";
import { reduce } from "./reduce.js";

/** @type {Record<string, () => void | Promise<void>>} */
const TABLES = {
  "round-trip": native.roundTrip,
  varied: native.varied,
  passes: native.passes,
  samples: native.samples,
  log: native.log,
  tracing: native.tracing,
  follow,
  loops: scalarLoops,
  models,
  reduce,
  scaling: native.scaling,
  "pass-scaling": native.passScaling,
  visit: browser.firstVisit,
  opening: browser.opening,
  "many-files": browser.manyFiles,
  timeline: browser.timeline,
  interaction: browser.interaction,
};

const wanted = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(TABLES);
const unknown = wanted.find((name) => !Object.hasOwn(TABLES, name));
if (unknown) {
  console.error(`error: no table ${unknown}; there are ${Object.keys(TABLES).join(", ")}`);
  process.exit(2);
}
console.log(`On ${cpus().length} cores of ${cpus()[0]?.model}, with modules from ${generatorName}.`);
for (const name of wanted) await TABLES[name]();

// What a first visitor asks of the engine. The code that this runs is loaded first.

import { readdirSync, readFileSync } from "node:fs";
import { generate, shapes } from "../../benches/shapes.js";

/** @typedef {(request: unknown, text?: string) => any} Ask Gives the engine's response. */

const EXAMPLE = readFileSync(new URL("../examples/start.mlir", import.meta.url), "utf8");
const WINDOW = { start: 0, count: 100 };

/** @param {string} name */
const heading = (name) => EXAMPLE.match(new RegExp(`^// ${name}: (.*)$`, "m"))?.[1];

/** @param {Ask} ask @param {object} view */
function open(ask, view) {
  const input = { files: [{ name: "start.mlir" }], against: [], pipeline: heading("pipeline") };
  return ask({ Open: { ...input, view, rows: WINDOW.count } }, EXAMPLE).Screen;
}

/** Everything on the screen that can be clicked. @param {unknown} screen */
function targets(screen) {
  const found = new Map();
  JSON.stringify(screen, (key, value) => {
    if (key === "target" && value) found.set(JSON.stringify(value), value);
    return value;
  });
  return found.values();
}

/** @param {Ask} ask */
export function tourExample(ask) {
  const act = (/** @type {object} */ action) => ask({ Act: [action, WINDOW] }).Screen;
  const seen = new Set();
  const lookAround = (/** @type {any} */ screen) => {
    const position = JSON.stringify(screen.view.position);
    if (seen.has(position)) return;
    seen.add(position);
    for (const list of ["Rows", "Steps", "Events"]) ask({ [list]: WINDOW });
    for (const target of targets(screen)) {
      ask({ Hover: target });
      act({ Select: target });
      act({ Reveal: target });
      ask("Share");
    }
  };

  const first = open(ask, { position: { step: Number(heading("step")) } });
  // The page sends a view with all its fields.
  lookAround(open(ask, first.view));
  for (const unit of ["Pass", "Rewrite"]) {
    for (const direction of ["back", "forward"]) {
      for (let count = 0; count < 6; count++) lookAround(act({ [unit]: direction }));
    }
  }
  act({ Go: first.view.position });
  act({ Select: null });
  ask({ Outline: ["", WINDOW] });
  ask("Passes");
  ask("Share");
}

/**
 * Calls between the parts are slow, so the code in which large files spend their time stays together.
 * @param {Ask} ask
 */
export function tourLargeFiles(ask) {
  const folder = new URL("../examples/core/", import.meta.url);
  const examples = readdirSync(folder).map((name) => readFileSync(new URL(name, folder), "utf8"));
  for (const text of [...shapes.map((shape) => generate(shape, 1000)), ...examples]) {
    const input = { files: [{ name: "large.mlir" }], against: [], pipeline: "canonicalize, cse" };
    ask({ Open: { ...input, view: { position: { step: 2 } }, rows: WINDOW.count } }, text);
  }
}

/** Needs code that the example does not. @param {Ask} ask */
export function leaveExample(ask) {
  ask({ Act: [{ SetPipeline: "sccp, inline" }, WINDOW] });
  ask({ Act: [{ Go: { step: 2 } }, WINDOW] });
}

// What a first visitor asks of the engine. The code that this runs is loaded first.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

/** @typedef {(request: unknown, text?: string) => Promise<any>} Ask Gives the engine's response. */

const EXAMPLE = readFileSync(new URL("../examples/start.mlir", import.meta.url), "utf8");
/** A visitor may open a file at once. This one has what most have. */
const USUAL_FILE = readFileSync(new URL("usual.mlir", import.meta.url), "utf8");
const WINDOW = { start: 0, count: 100 };

/** @param {string} name */
const heading = (name) => EXAMPLE.match(new RegExp(`^// ${name}: (.*)$`, "m"))?.[1];

/** @param {Ask} ask @param {object} place A view, or a stored one. */
async function open(ask, place) {
  const input = {
    files: [{ name: "start.mlir" }],
    against: [],
    dialects: [],
    sources: [],
    pipeline: heading("pipeline"),
  };
  return (await ask({ Open: { ...input, ...place, rows: WINDOW.count } }, EXAMPLE)).Screen;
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
export async function tourExample(ask) {
  const act = async (/** @type {object} */ action) => (await ask({ Act: [action, WINDOW] })).Screen;
  const seen = new Set();
  const lookAround = async (/** @type {any} */ screen) => {
    const position = JSON.stringify(screen.view.position);
    if (seen.has(position)) return;
    seen.add(position);
    for (const list of ["Rows", "Steps", "Events"]) await ask({ [list]: WINDOW });
    for (const target of targets(screen)) {
      await ask({ Hover: target });
      await act({ Select: target });
      await act({ Reveal: target });
      await ask("Share");
    }
  };

  const first = await open(ask, { view: { position: { step: Number(heading("step")) } } });
  // A reload comes back to where the user was.
  await open(ask, { stored_view: first.rows.stored_view });
  // The page sends a view with all its fields.
  await lookAround(await open(ask, { view: first.view }));
  for (const unit of ["Pass", "Rewrite"]) {
    for (const direction of ["back", "forward"]) {
      for (let count = 0; count < 6; count++) await lookAround(await act({ [unit]: direction }));
    }
  }
  await act({ Go: first.view.position });
  await act({ Select: null });
  await ask({ Outline: ["", WINDOW] });
  await ask("Passes");
  await ask("Share");
  const usual = { files: [{ name: "usual.mlir" }], against: [], dialects: [], sources: [], rows: WINDOW.count };
  assert.deepEqual([...(await ask({ Open: usual }, USUAL_FILE)).Screen.document.diagnostics], []);
}

/** Needs code that the example does not. @param {Ask} ask */
export async function leaveExample(ask) {
  await ask({ Act: [{ SetPipeline: "sccp, inline" }, WINDOW] });
  await ask({ Act: [{ Go: { step: 2 } }, WINDOW] });
}

// Runs a site's worker in Node, with just enough of a browser around it.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createContext, runInContext } from "node:vm";

/**
 * `script` is the text of worker.js, and `start` the expression that starts it. A worker named `plain` answers in
 * objects, and any other in bytes.
 * @param {string} site Holds the dialects' tables.
 * @param {string} folder Holds the wasm.
 * @param {string} script
 * @param {string} start
 */
export async function startEngine(site, folder, script, start, name = "") {
  /** @type {string[]} */
  const loaded = [];
  /** @type {(message: any) => void} */
  let onMessage = () => {};
  const load = (/** @type {string} */ file) => {
    loaded.push(file);
    return readFileSync(join(folder, file));
  };
  let now = 0;
  const scope = createContext({
    name,
    AbortController,
    TextDecoder,
    TextEncoder,
    // Time flies, so that progress is reported as on a slow machine.
    Date: { now: () => 1000 * now++ },
    XMLHttpRequest: class {
      status = 200;
      /** @param {string} _ @param {string} file */
      open(_, file) {
        this.response = load(file);
      }
      send() {}
    },
    addEventListener() {},
    fetch: load,
    loadDialectTable: (/** @type {string} */ dialect) => readFileSync(join(site, `dialects/${dialect}.txt`), "utf8"),
    postMessage: (/** @type {unknown} */ message) => onMessage(message),
    queueMicrotask,
  });
  const exports = await runInContext(`var self = globalThis;\n${script}\n${start}`, scope);

  /** @type {import("./tour.js").Ask} */
  const ask = (request, text = "") =>
    new Promise((resolve, reject) => {
      onMessage = (message) => {
        const cause = message.Died ?? message.Response?.Failed;
        if (cause) reject(new Error(`${JSON.stringify(request)} failed: ${cause}`));
        else if (ArrayBuffer.isView(message) || message.Response) resolve(message.Response ?? message);
      };
      scope.onmessage({ data: [request, new Blob([text])] });
    });
  return { ask, exports, loaded };
}

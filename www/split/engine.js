// Runs a site's worker in Node, with just enough of a browser around it.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createContext, runInContext } from "node:vm";

/** @param {Uint8Array} bytes @returns {object} */
const blobOf = (bytes) => ({
  bytes,
  size: bytes.length,
  slice: (/** @type {number} */ start, /** @type {number} */ end) => blobOf(bytes.slice(start, end)),
});

/**
 * `script` is the text of worker.js, and `start` the expression that starts it.
 * @param {string} folder
 * @param {string} script
 * @param {string} start
 */
export async function startEngine(folder, script, start) {
  /** @type {string[]} */
  const loaded = [];
  /** @type {any[]} */
  const posted = [];
  const load = (/** @type {string} */ file) => {
    loaded.push(file);
    return readFileSync(join(folder, file));
  };
  let now = 0;
  const scope = createContext({
    AbortController,
    TextDecoder,
    TextEncoder,
    // Time flies, so that progress is reported as on a slow machine.
    Date: { now: () => 1000 * now++ },
    FileReaderSync: class {
      readAsArrayBuffer = (/** @type {{ bytes: Uint8Array }} */ blob) => blob.bytes.buffer;
    },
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
    postMessage: (/** @type {unknown} */ message) => posted.push(message),
  });
  const exports = await runInContext(`var self = globalThis;\n${script}\n${start}`, scope);

  /** @type {import("./tour.js").Ask} */
  function ask(request, text = "") {
    scope.onmessage({ data: [request, blobOf(new TextEncoder().encode(text))] });
    const { Response: response } = posted.splice(0).at(-1);
    if (!response || response.Failed) throw new Error(`${JSON.stringify(request)} failed: ${response?.Failed}`);
    return response;
  }
  return { ask, exports, loaded };
}

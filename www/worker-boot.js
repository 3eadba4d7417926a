// Starts the engine in its worker.

/** The lock comes free when this worker ends, which tells the page so. */
function holdLock() {
  return new Promise((held) => {
    const hold = () => new Promise(() => held(undefined));
    (navigator.locks?.request(self.name, hold) ?? Promise.resolve()).then(held, held);
  });
}

/** From the second visit on, the service worker has kept it. */
async function hasWholeEngine() {
  return Boolean(await self.caches?.match("worker_bg.wasm", { ignoreVary: true }).catch(() => undefined));
}

/**
 * The engine calls this when a file first names a dialect. It blocks, as the engine is in the middle of that file.
 * @param {string} dialect
 */
self.loadDialectTable = (dialect) => {
  const path = `dialects/${dialect}.txt`;
  if (self.packedDialects) return self.packedDialects[path];
  const request = new XMLHttpRequest();
  request.open("GET", path, false);
  request.send();
  if (request.status !== 200) throw new Error(`${path} gave status ${request.status}`);
  return request.responseText;
};

async function startEngine() {
  if (!self.packedEngine) importScripts("worker.js");
  await holdLock();
  if (!self.packedEngine && self.startInParts && !(await hasWholeEngine())) await self.startInParts();
  else await wasm_bindgen({ module_or_path: self.packedEngine ?? "worker_bg.wasm" });
}

// A rejection would reach nobody; an error reaches the page.
startEngine().catch(reportError);

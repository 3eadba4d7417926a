// Starts the engine from its first part, and adds the rest later. split.js puts this, and PARTS, into worker.js.

self.startInParts = async () => {
  const QUIET_MS = 800;
  const LATE_MS = 50;
  /** A log needs the rest, which can come while the log is read. */
  const LIKELY_A_LOG_BYTES = 50e6;
  let isWhole = false;
  let isFetching = false;
  const background = new AbortController();

  /** Replaces each placeholder in the table with its function. @param {WebAssembly.Module} rest */
  function link(rest) {
    if (isWhole) return;
    new WebAssembly.Instance(rest, { [PARTS.namespace]: exports });
    isWhole = true;
  }

  /** Blocks, because the engine is in the middle of a call. What this throws ends the worker. */
  function loadNow() {
    background.abort();
    const request = new XMLHttpRequest();
    request.open("GET", PARTS.rest, false);
    request.responseType = "arraybuffer";
    request.send();
    if (request.status !== 200) throw new Error(`${PARTS.rest} could not be loaded: status ${request.status}`);
    link(new WebAssembly.Module(request.response));
  }

  async function loadInBackground() {
    if (isWhole || isFetching) return;
    isFetching = true;
    const response = await fetch(PARTS.rest, { signal: background.signal });
    link(await WebAssembly.compile(await response.arrayBuffer()));
  }

  /** @param {number} slot */
  function placeholder(slot) {
    return (/** @type {unknown[]} */ ...values) => {
      if (!isWhole) loadNow();
      return /** @type {WebAssembly.Table} */ (exports[PARTS.table]).get(slot)(...values);
    };
  }

  self.extraImports = { [PARTS.namespace]: new Proxy({}, { get: (_, slot) => placeholder(Number(slot)) }) };
  // Requests have the network and the processor to themselves. After a failure, `loadNow` tries again if there is need.
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let timer;
  /** @param {number} milliseconds */
  function loadWhenQuietFor(milliseconds) {
    clearTimeout(timer);
    const due = Date.now() + milliseconds;
    timer = setTimeout(() => {
      // A timer that a long request held up would fire just as the page renders the answer.
      if (milliseconds > 0 && Date.now() > due + LATE_MS) loadWhenQuietFor(QUIET_MS);
      else loadInBackground().catch(() => {});
    }, milliseconds);
  }
  addEventListener("message", ({ data: [, file] }) => loadWhenQuietFor(file?.size > LIKELY_A_LOG_BYTES ? 0 : QUIET_MS));
  const exports = await wasm_bindgen({ module_or_path: PARTS.first });
};

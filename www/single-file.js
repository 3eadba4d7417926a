// Starts the page from a single HTML file, in which src/snapshot/html.rs has packed the site's files.

/** @type {Record<string, string>} */
const TYPES = { css: "text/css", js: "text/javascript", svg: "image/svg+xml", wasm: "application/wasm" };

/** @param {Element} part */
async function unpack(part) {
  const path = part.getAttribute("data-path") ?? "";
  const binary = atob(part.textContent ?? "");
  part.remove();
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = binary.charCodeAt(index);
  const packed = new Blob([bytes]);
  // The engine unpacks the input itself, within its limits.
  if (path === "input") return { path, blob: packed };
  const stream = packed.stream().pipeThrough(new DecompressionStream("gzip"));
  const type = TYPES[path.split(".").pop() ?? ""] ?? "text/plain";
  return { path, blob: new Blob([await new Response(stream).arrayBuffer()], { type }) };
}

/** @param {Record<string, string>} attributes */
function addLink(attributes) {
  const link = document.createElement("link");
  for (const [name, value] of Object.entries(attributes)) link.setAttribute(name, value);
  return document.head.appendChild(link);
}

/**
 * The worker of a page on disk may not load the page's blobs, so its one script holds all that it needs.
 * @param {Record<string, Blob>} blobs
 */
async function workerUrl(blobs) {
  const reader = new FileReader();
  reader.readAsDataURL(blobs["worker_bg.wasm"]);
  await new Promise((read) => reader.addEventListener("loadend", read));
  const tables = Object.entries(blobs).filter(([path]) => path.startsWith("dialects/"));
  const dialects = Object.fromEntries(await Promise.all(tables.map(async ([path, blob]) => [path, await blob.text()])));
  const packed = `self.packedEngine = "${reader.result}";\nself.packedDialects = ${JSON.stringify(dialects)};\n`;
  const scripts = [packed, blobs["worker.js"], "\n", blobs["worker-boot.js"]];
  return URL.createObjectURL(new Blob(scripts, { type: TYPES.js }));
}

async function start() {
  const parts = await Promise.all([...document.querySelectorAll("script[data-path]")].map(unpack));
  const urls = Object.fromEntries(parts.map(({ path, blob }) => [path, URL.createObjectURL(blob)]));
  const worker = await workerUrl(Object.fromEntries(parts.map(({ path, blob }) => [path, blob])));
  for (const [path, href] of Object.entries({ ...urls, worker })) addLink({ "data-asset": path, href });
  addLink({ rel: "icon", href: urls["icon.svg"] });
  const styles = addLink({ rel: "stylesheet", href: urls["style.css"] });
  await new Promise((loaded) => styles.addEventListener("load", loaded));
  const app = await import(urls["app.js"]);
  await app.default({ module_or_path: urls["app_bg.wasm"] });
}

start().catch((error) => {
  const main = document.querySelector("main");
  main?.setAttribute("data-state", "error");
  main?.replaceChildren(`opscope could not start; this file may be damaged or cut short. ${error}`);
});

// Starts the page. It is a file of its own because the Content-Security-Policy forbids inline scripts.

const app = "./app.js";
const HEAD_START_MS = 600;

/** Waits for the first screen, so as not to compete with it for the network. */
function keepForOfflineUse() {
  const observer = new MutationObserver(() => {
    if (!document.querySelector("main:not([data-state=busy])")) return;
    observer.disconnect();
    // A browser may refuse, as in a private window; the page then needs the network.
    setTimeout(() => navigator.serviceWorker?.register("service-worker.js").catch(() => {}), HEAD_START_MS);
  });
  observer.observe(document.body, { subtree: true, attributeFilter: ["data-state"] });
}

const isServedByCommand = document.querySelector("meta[name=opscope-input]") !== null;
if (!isServedByCommand) keepForOfflineUse();

try {
  /** @type {{ default: () => Promise<unknown> }} */
  const { default: start } = await import(app);
  await start();
} catch (error) {
  const main = document.querySelector("main");
  main?.setAttribute("data-state", "error");
  main?.replaceChildren(`opscope could not start: ${error}`);
}

export {};

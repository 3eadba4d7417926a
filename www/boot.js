// Starts the page. It is a file of its own because the Content-Security-Policy forbids inline scripts.

const app = "./app.js";
const QUIET_MS = 600;

/** Waits until the page is quiet, so as not to compete with the user for the network or the processor. */
function keepForOfflineUse() {
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let timer;
  const register = () => {
    observer.disconnect();
    // A browser may refuse, as in a private window; the page then needs the network.
    navigator.serviceWorker?.register("service-worker.js").catch(() => {});
  };
  const observer = new MutationObserver(() => {
    clearTimeout(timer);
    if (document.querySelector("main:not([data-state=busy])")) timer = setTimeout(register, QUIET_MS);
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

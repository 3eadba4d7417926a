// Starts the page. It is a file of its own because the Content-Security-Policy forbids inline scripts.

const app = "./app.js";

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

// Finds and starts the browsers that are on PATH.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

/** @param {string[]} names */
export function findProgram(names) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

export function launchChromium() {
  return chromium.launch({ executablePath: findProgram(["chromium", "chromium-browser", "google-chrome"]) });
}

// Runs the native command, and gives tests folders of their own.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const OPSCOPE = fileURLToPath(new URL("../../../target/debug/opscope", import.meta.url));

export const opscope = (...words) => execFileSync(OPSCOPE, words, { encoding: "utf8" });

/** Serves the file until the test ends, and gives the address. */
export async function serveInput(t, file, standardInput = "") {
  const server = spawn(OPSCOPE, [file, "--port=0", "--no-open"], { stdio: ["pipe", "pipe", "ignore"] });
  t.after(() => server.kill());
  server.stdin.end(standardInput);
  const [output] = await Promise.race([once(server.stdout, "data"), once(server, "exit")]);
  return new URL(String(output)).href;
}

export function scratchFolder(t) {
  const folder = mkdtempSync(join(tmpdir(), "opscope-"));
  t.after(() => rmSync(folder, { recursive: true }));
  return folder;
}

// Runs the native command, and gives tests folders of their own.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const OPSCOPE = fileURLToPath(new URL("../../../target/debug/opscope", import.meta.url));

export const opscope = (...words) => execFileSync(OPSCOPE, words, { encoding: "utf8" });

/** Serves the file until `stop` or the end of the test. Port 0 is any free one. */
export async function startServer(t, file, { standardInput = "", port = 0, flags = [] } = {}) {
  const server = spawn(OPSCOPE, [file, `--port=${port}`, "--no-open", ...flags], { stdio: ["pipe", "pipe", "ignore"] });
  const ended = once(server, "exit");
  const stop = () => server.kill() && ended;
  t.after(stop);
  server.stdin.end(standardInput);
  const url = new URL(String((await Promise.race([once(server.stdout, "data"), ended]))[0]));
  return { address: url.href, port: url.port, stop };
}

export const serveInput = async (t, file, standardInput) => (await startServer(t, file, { standardInput })).address;

export function scratchFolder(t) {
  const folder = mkdtempSync(join(tmpdir(), "opscope-"));
  t.after(() => rmSync(folder, { recursive: true }));
  return folder;
}

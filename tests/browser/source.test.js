import assert from "node:assert/strict";
import { createServer } from "node:http";
import { explorerTests, fixture } from "./support/explorer.js";
import { serveSite } from "./support/site.js";

const test = explorerTests();

async function otherOrigin(t) {
  const other = await serveSite(fixture(""));
  t.after(other.close);
  return other;
}

test("?src= loads from the page's own origin unasked, and leaves the address with its input", async (_, visit) => {
  const explorer = await visit("?src=examples/core/cse.mlir");
  assert.match(await explorer.text(".status-file"), /^cse.mlir/);
  await explorer.page.reload();
  await explorer.settled();
  assert.match(await explorer.text(".status-file"), /^cse.mlir/);
  assert.doesNotMatch(await explorer.share(), /src=/);
});

test(
  "?src= asks before it contacts another origin",
  async (_, visit, t) => {
    const other = await otherOrigin(t);
    const address = `?src=${encodeURIComponent(`${other.url}area.log`)}`;
    const declining = await visit(address);
    assert.ok((await declining.page.getByRole("dialog").textContent()).includes(`${other.url}area.log`));
    await declining.press("Cancel");
    const accepting = await visit(address);
    assert.deepEqual(other.requests, []);

    await accepting.press("Load");
    await accepting.page.locator(".step-title", { hasText: "symbol-dce" }).waitFor();
    assert.deepEqual(other.requests, ["GET area.log"]);
  },
  { expectedFault: /^http.*area\.log$/ },
);

test(
  "a redirect does not lead to an origin that was not asked about",
  async (_, visit, t) => {
    const other = await otherOrigin(t);
    const redirecting = createServer((_, response) =>
      response.writeHead(302, { location: `${other.url}area.log`, "access-control-allow-origin": "*" }).end(),
    );
    await new Promise((listening) => redirecting.listen(0, "127.0.0.1", listening));
    t.after(() => redirecting.close());
    const explorer = await visit(`?src=http://127.0.0.1:${redirecting.address().port}/area.log`);
    await explorer.press("Load");
    assert.match(await explorer.page.getByRole("alert").textContent(), /may redirect/);
    assert.deepEqual(other.requests, []);
  },
  { expectedFault: /area\.log|Content Security Policy/ },
);

test(
  "a src that cannot be loaded says why",
  async (_, visit) => {
    for (const [source, cause] of [
      ["missing.mlir", /missing.mlir could not be loaded.*404/],
      ["data:,module{}", /must be an http or https address/],
    ]) {
      const explorer = await visit(`?src=${source}`);
      assert.equal(await explorer.settled(), "error");
      assert.match(await explorer.page.getByRole("alert").textContent(), cause);
    }
  },
  { expectedFault: /404/ },
);

// Plays every built-in lesson. Each question is answered wrongly and then rightly, once by mouse and once by keyboard,
// and the two change places from one question to the next.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { explorerTests } from "./support/explorer.js";
import { keyboard, mouse } from "./support/reader.js";

const test = explorerTests();
const FOLDER = new URL("../../www/lessons/", import.meta.url);

/** The wrong answer and the right one. "%x" is a value, and any other text is the op on that line. */
const picks = (wrong, ...right) => [{ picks: [wrong] }, { picks: right }];
/** Each is a change to the text that the question starts from. */
const edits = (wrong, right) => [{ edit: wrong }, { edit: right }];

const patterns = (wrong, right) => [{ pattern: wrong }, { pattern: right }];
const values = (wrong, right) => [{ value: wrong }, { value: right }];
/** Each goes on from where the last one ended. */
const steps = (wrong, right) => [{ steps: wrong }, { steps: right }];

const ANSWERS = {
  "01": [picks("%area =", "%two =", "%half ="), picks("%half =", "%area =")],
  "02": [picks("%x", "%c", "%square", "%cube", "%twice"), picks("%same =", "%square =", "%less =")],
  "03": [picks("%total", "%n", "%start", "%i", "%sum"), values("20", "16")],
  "04": [picks("%near =", "%exact =", "scf.yield %exact"), picks("%cheap =", "%costly =")],
  "05": [picks("%product_join =", "%sum_left =", "%sum_join =")],
  "06": [
    picks("%ratio =", "%product =", "%more ="),
    edits(
      ["%more, %b", "%more, %a"],
      ["%ratio = arith.divsi %more, %b", "%k = arith.constant 7 : i32 %ratio = arith.divsi %more, %k"],
    ),
  ],
  "07": [picks("%active =", "%ranked =")],
  "08": [picks("%y =", "%hidden =")],
  "09": [
    picks("%mixed =", "%minus_a =", "%square ="),
    patterns(
      ["(x: Value)", "(op<arith.negf>(x: Value))"],
      [/\(x: Value\);\s*replace root with x/, "(op<arith.negf>(x: Value)); replace root with op<math.absf>(x)"],
    ),
  ],
  10: [
    picks("%right =", "%left =", "%plain ="),
    patterns(
      ["x: Value, minus", "minus, x: Value"],
      [/$/, "Pattern { replace op<arith.addf>(op<arith.negf>(y: Value).0, x: Value) with op<arith.subf>(x, y); }"],
    ),
    edits(["%sum, %product", "%product, %sum"], ["%sum, %product", "%sum, %a"]),
  ],
  11: [values("-4", "-3"), values("-3", "-4"), patterns(["divsi", "divui"], [/(div|shr)si/g, "$1ui"])],
  12: [picks("%paler =", "%again =", "%swapped ="), edits(["%pale and", "%red and"], [/(scf.for.*\n)(.*\n)/, "$2$1"])],
  13: [
    picks("%in", "%out"),
    picks("load %arg0", "load %arg2", "memref.store"),
    picks("%14 = llvm.mul", "%10 = llvm.mul"),
  ],
  14: [
    values("-17", "-18"),
    steps(["Next pass", "Next pass"], ["Previous rewrite", "Previous rewrite"]),
    picks("%4 =", "arith.shrsi"),
  ],
};

test("every lesson is played through, with wrong answers and right ones", async (explorer) => {
  let turns = 0;
  for (const file of readdirSync(FOLDER)) {
    const title = readFileSync(new URL(file, FOLDER), "utf8").split("\n")[0].slice(2);
    const questions = [...ANSWERS[file.slice(0, 2)]];
    const solved = `${questions.length} of ${questions.length} right`;
    await explorer.choose("Lessons", title);
    const pages = Number((await explorer.text(".lesson .pane-head .quiet")).split(" of ")[1]);
    for (let page = 1; page <= pages; page++) {
      const where = `${file}, page ${page}`;
      assert.equal(await explorer.text(".lesson .pane-head .quiet"), `${page} of ${pages}`, where);
      if (await explorer.page.locator(".quiz").count()) {
        const [wrong, right] = questions.shift();
        const [first, second] = turns++ % 2 ? [mouse, keyboard] : [keyboard, mouse];
        assert.equal(await first.answer(explorer, wrong), "Not quite.", where);
        if (wrong.picks) await second.press(explorer, "Try again");
        assert.equal(await second.answer(explorer, right), "All right.", where);
      }
      if (page < pages) await (page % 2 ? keyboard : mouse).press(explorer, "Next page");
    }
    assert.deepEqual(questions, [], file);
    await explorer.press("More lessons");
    assert.match(await explorer.page.locator("dialog .card", { hasText: title }).textContent(), new RegExp(solved));
    await explorer.keys("Escape");
  }
});

// Makes a large module out of a small one, so that a pass finds as much more of its own work.

/** @typedef {{ lines: string[], regions: Item[][] }} Item An op or a block's label. Each region follows a line. */

/**
 * Reads generic form by its indentation.
 * @param {string} text
 */
function outline(text) {
  /** @type {Item} */
  const file = { lines: [""], regions: [[]] };
  const open = [file];
  for (const line of text.split("\n").filter(Boolean)) {
    const continues = line.trimStart().startsWith("}");
    /** @type {Item} */
    const item = (continues && open.pop()) || { lines: [], regions: [] };
    if (!continues) open.at(-1)?.regions.at(-1)?.push(item);
    item.lines.push(line);
    if (line.endsWith("{")) {
      item.regions.push([]);
      open.push(item);
    }
  }
  return file;
}

/** @param {Item} item @param {(items: Item[]) => string} region @returns {string} */
const write = ({ lines, regions }, region) =>
  lines.map((line, index) => `${line}\n${regions[index] ? region(regions[index]) : ""}`).join("");

/** @param {Item[]} items @returns {string} */
const plain = (items) => items.map((item) => write(item, plain)).join("");

/**
 * Copies of the ops, each with its own names for the values and symbols that they define.
 * @param {Item[]} ops
 * @param {number} count
 */
function copies(ops, count) {
  const text = plain(ops);
  const definitions = text.matchAll(/(%\w+)(?=(?::\d+)? = |: )|(?<=sym_name = ")[\w.]+/g);
  const defined = new Set([...definitions].map(([name]) => name));
  const copy = (/** @type {number} */ index) =>
    text.replace(/%\w+|(?<=@|sym_name = ")[\w.]+/g, (name) =>
      defined.has(name) ? name.replace(/^%?/, `$&copy${index}_`) : name,
    );
  return Array.from({ length: count - 1 }, (_, index) => copy(index)).join("");
}

/**
 * The module with `count` times the contents in each region at this depth. Depth 1 is the module's own region.
 * Terminators and regions of several blocks stay single.
 * @param {string} generic A module in generic form.
 * @param {number} depth
 * @param {number} count
 */
export function repeated(generic, depth, count) {
  /** @type {(level: number) => (items: Item[]) => string} */
  const region = (level) => (items) => {
    if (level < depth) return items.map((item) => write(item, region(level + 1))).join("");
    const start = items.findLastIndex(({ lines }) => lines[0].trimStart().startsWith("^")) + 1;
    const ops = items.slice(start, depth === 1 ? undefined : -1);
    return plain(items.slice(0, start)) + (start > 1 ? "" : copies(ops, count)) + plain(items.slice(start));
  };
  return write(outline(generic), region(0));
}

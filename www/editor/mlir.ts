// MLIR's colours, which hold in any dialect.

import { colouring } from "./tokens.ts";

export const mlir = colouring([
  [/^\/\/.*/, "comment", "comment"],
  [/^"[\w$]+\.[\w.$]+"(?=\()/, "keyword", "op"],
  [/^"(?:[^"\\]|\\.)*"?/, "string", "string"],
  [/^%[\w.$-]+(?:#\d+)?/, "variableName", "value"],
  [/^\^[\w.$-]+/, "labelName", "block"],
  [/^@[\w.$-]+/, "className", "symbol"],
  [/^#[\w.$-]+/, "attributeName", "attribute"],
  [/^(?:![\w.$-]+|(?:[su]?i\d+|b?f\d+\w*|index|none|tensor|memref|vector|complex|tuple)\b(?!\.))/, "typeName", "type"],
  [/^(?:[\d?*]+x)+(?=[a-z!])(?<!\b0x)/, "typeName", "type"],
  [/^-?(?:0x[\da-fA-F]+|\d+\.?\d*(?:[eE][-+]?\d+)?)/, "number", "number"],
  [/^(?:[a-zA-Z_][\w$]*\.[\w.$]+|(?:module|return|call)\b)/, "keyword", "op"],
]);

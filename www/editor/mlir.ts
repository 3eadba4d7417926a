// Colours MLIR by its tokens alone, so that it holds in any dialect and in half-typed text.

import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { tags } from "@lezer/highlight";

/** A pattern, the tag that CodeMirror knows it by, and the page's colour for it. The first match wins. */
const TOKENS = [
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
] as const;

const language = StreamLanguage.define({
  languageData: { commentTokens: { line: "//" } },
  token(stream) {
    const found = TOKENS.find(([pattern]) => stream.match(pattern));
    if (!found && !stream.match(/^\w+/)) stream.next();
    return found?.[1] ?? null;
  },
});

const colours = HighlightStyle.define(
  TOKENS.map(([, tag, colour]) => ({ tag: tags[tag], color: `var(--s-${colour})` })),
);

export const mlir = [language, syntaxHighlighting(colours)];

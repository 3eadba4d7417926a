// Colours a language by its tokens alone, so that it holds in half-typed text.

import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { type Tag, tags } from "@lezer/highlight";

type TagName = { [Name in keyof typeof tags]: (typeof tags)[Name] extends Tag ? Name : never }[keyof typeof tags];

/** A pattern, the tag that CodeMirror knows it by, and the page's colour for it. */
export type Token = readonly [RegExp, TagName, string];

/** The first token that matches wins. */
export function colouring(tokens: readonly Token[]): Extension {
  const language = StreamLanguage.define({
    languageData: { commentTokens: { line: "//" } },
    token(stream) {
      const found = tokens.find(([pattern]) => stream.match(pattern));
      if (!found && !stream.match(/^\w+/)) stream.next();
      return found?.[1] ?? null;
    },
  });
  const colours = tokens.map(([, tag, colour]) => ({ tag: tags[tag], color: `var(--s-${colour})` }));
  return [language, syntaxHighlighting(HighlightStyle.define(colours))];
}

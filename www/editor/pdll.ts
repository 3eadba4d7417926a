// What the editor of patterns adds: PDLL's colours, the completion of ops' names, and the engine's marks.

import { autocompletion, type CompletionContext, type CompletionResult } from "@codemirror/autocomplete";
import { type Extension, StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, placeholder } from "@codemirror/view";
import { colouring } from "./tokens.ts";

const colours = colouring([
  [/^\/\/.*/, "comment", "comment"],
  [/^"(?:[^"\\]|\\.)*"?/, "string", "string"],
  [/^\w+\.[\w.]*(?=>)/, "tagName", "op"],
  [/^(?:#include|Pattern|Constraint|Rewrite|let|erase|replace|rewrite|return|with|not)\b/, "keyword", "keyword"],
  [/^(?:(?:op|attr|type)(?=\s*<)|benefit(?=\s*\())/, "keyword", "keyword"],
  [/^(?:Attr|Op|Type|TypeRange|Value|ValueRange)\b/, "typeName", "type"],
  [/^[A-Z]\w*/, "className", "symbol"],
  [/^\d+/, "number", "number"],
  [/^\w+/, "variableName", "value"],
]);

/** Asks the engine for the names that the typed start may become, each with a few words. */
export type Complete = (typed: string, answer: (offers: [string, string][]) => void) => void;

async function opNames(context: CompletionContext, complete: Complete): Promise<CompletionResult | null> {
  const typed = context.matchBefore(/\b[oO]p<[\w.]*/)?.text.slice("op<".length);
  if (typed === undefined) return null;
  const offers = await new Promise<[string, string][]>((answer) => complete(typed, answer));
  const dialect = typed.slice(0, typed.indexOf(".") + 1);
  return {
    from: context.pos - typed.length,
    options: offers.map(([label, detail]) => ({ label, detail, boost: label.endsWith(".") ? -1 : 0 })),
    validFor: (text) => /^[\w.]*$/.test(text) && text.slice(0, text.indexOf(".") + 1) === dialect,
  };
}

export interface Mark {
  from: number;
  to: number;
  tone: string;
  message: string;
}

export const setMarks = StateEffect.define<Mark[]>();

function decorate({ from, to, tone, message }: Mark) {
  const attributes = { title: message, "data-tone": tone.toLowerCase() };
  return Decoration.mark({ attributes }).range(from, to);
}

const marks = StateField.define({
  create: () => Decoration.none,
  update(shown, { effects, docChanged, newDoc }) {
    const latest = effects.find((effect) => effect.is(setMarks))?.value;
    const fitting = latest?.filter(({ from, to }: Mark) => from < to && to <= newDoc.length);
    if (fitting) return Decoration.set(fitting.map(decorate), true);
    return docChanged ? Decoration.none : shown;
  },
  provide: (field) => EditorView.decorations.from(field),
});

export function pdll(complete: Complete): Extension {
  return [
    colours,
    marks,
    autocompletion({
      override: [(context) => opNames(context, complete)],
      activateOnCompletion: ({ label }) => label.endsWith("."),
      icons: false,
    }),
    placeholder("Pattern Name =>\n  replace op<toy.neg>(op<toy.neg>(x: Value))\n  with x;"),
    EditorView.lineWrapping,
    EditorView.contentAttributes.of({ "aria-label": "Patterns in PDLL" }),
  ];
}

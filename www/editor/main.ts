// The editor, as the page's Rust sees it (src/ui/editor.rs).

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { type Diagnostic, lintGutter, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import type { Extension, Text } from "@codemirror/state";
import { EditorView, highlightActiveLine, keymap, lineNumbers, placeholder } from "@codemirror/view";
import { mlir } from "./mlir.ts";
import { type Complete, type Mark, pdll, setMarks } from "./pdll.ts";
import { theme } from "./theme.ts";

/** A pause in typing that is worth reading the text again for. */
const PAUSE_MS = 200;

const SEVERITY = { Error: "error", Warning: "warning" } as const;

interface Problem {
  tone: keyof typeof SEVERITY;
  line: number;
  column: number;
  message: string;
}

/** The engine's columns count bytes of UTF-8; CodeMirror's count UTF-16 units. */
function offsetOf(doc: Text, lineNumber: number, column: number): number {
  const line = doc.line(Math.min(Math.max(lineNumber, 1), doc.lines));
  return line.from + new TextEncoder().encodeInto(line.text, new Uint8Array(Math.max(column - 1, 0))).read;
}

function underline(doc: Text, { tone, line, column, message }: Problem): Diagnostic {
  const from = offsetOf(doc, line, column);
  const word = /^[%@^!#"]?[\w.$]*/.exec(doc.sliceString(from, from + 100))?.[0] ?? "";
  return { from, to: from + word.length, severity: SEVERITY[tone] ?? "info", message };
}

/** Chromium would keep the selection's colour in a style attribute, which the Content-Security-Policy forbids. */
function typeOverSelection({ inputType, data, cancelable }: InputEvent, view: EditorView): boolean {
  if (inputType !== "insertText" || data === null || !cancelable || view.state.selection.main.empty) return false;
  view.dispatch(view.state.replaceSelection(data), { userEvent: "input.type", scrollIntoView: true });
  return true;
}

const SOURCE = [
  mlir,
  placeholder("Type or paste MLIR"),
  EditorView.contentAttributes.of({ "aria-label": "Source text" }),
];

class OpscopeEditor {
  protected readonly view: EditorView;
  readonly #onChange: (text: string) => void;
  #timer: number | undefined;
  #isEager: boolean;

  /** An eager editor reports its first change without waiting for a pause. */
  constructor(
    parent: Element,
    text: string,
    isEager: boolean,
    onChange: (text: string) => void,
    language: Extension = SOURCE,
  ) {
    this.#isEager = isEager;
    this.#onChange = onChange;
    // In a shadow root CodeMirror needs no <style> element, which the Content-Security-Policy forbids.
    const root = parent.shadowRoot ?? parent.attachShadow({ mode: "open" });
    this.view = new EditorView({
      doc: text,
      parent: root,
      root,
      extensions: [
        lineNumbers(),
        lintGutter(),
        history(),
        bracketMatching(),
        highlightActiveLine(),
        keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap]),
        language,
        theme,
        EditorView.contentAttributes.of({ tabindex: "0" }),
        EditorView.domEventHandlers({ blur: () => this.flush(), beforeinput: typeOverSelection }),
        EditorView.updateListener.of(({ docChanged }) => docChanged && this.#reportSoon()),
      ],
    });
  }

  focus(): void {
    this.view.focus();
  }

  setProblems(problems: Problem[]): void {
    // They would be about an older text.
    if (this.#timer !== undefined) return;
    const { state } = this.view;
    this.view.dispatch(
      setDiagnostics(
        state,
        problems.map((problem) => underline(state.doc, problem)),
      ),
    );
  }

  /** As an edit, so that it can be undone. */
  replaceText(text: string): void {
    this.view.dispatch({ changes: { from: 0, to: this.view.state.doc.length, insert: text } });
    this.flush();
    this.focus();
  }

  goTo(line: number, column: number): void {
    this.view.dispatch({ selection: { anchor: offsetOf(this.view.state.doc, line, column) }, scrollIntoView: true });
    this.view.focus();
  }

  /** Reports what has been typed since the last report, if anything has. */
  flush(): void {
    if (this.#timer === undefined) return;
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#onChange(this.view.state.doc.toString());
  }

  destroy(): void {
    this.flush();
    this.view.destroy();
  }

  #reportSoon(): void {
    clearTimeout(this.#timer);
    this.#timer = window.setTimeout(() => this.flush(), this.#isEager ? 0 : PAUSE_MS);
    this.#isEager = false;
  }
}

class OpscopePatternEditor extends OpscopeEditor {
  constructor(parent: Element, text: string, isEager: boolean, onChange: (text: string) => void, complete: Complete) {
    super(parent, text, isEager, onChange, pdll(complete));
  }

  /** Shows what the engine found in `text`, unless more has been typed since. */
  annotate(text: string, found: { problems: Problem[]; marks: Mark[] } | undefined): void {
    if (!found || !this.view.state.toText(text).eq(this.view.state.doc)) return;
    this.setProblems(found.problems);
    this.view.dispatch({ effects: setMarks.of(found.marks) });
    const [only, other] = found.marks;
    if (only && !other && !this.view.hasFocus && only.to <= this.view.state.doc.length) {
      // The editor's own `scrollIntoView` would move a phone's whole page too.
      const { scrollDOM } = this.view;
      scrollDOM.scrollTop = this.view.lineBlockAt(only.from).top - scrollDOM.clientHeight / 2;
    }
  }

  /** Adds a pattern at the end, with its last comment selected, to be typed over. */
  append(pattern: string): void {
    const earlier = this.view.state.doc.toString();
    const insert = (earlier.trim() === "" ? "" : earlier.endsWith("\n") ? "\n" : "\n\n") + pattern;
    const comment = insert.lastIndexOf("//");
    const selection = { anchor: earlier.length + comment, head: earlier.length + insert.indexOf("\n", comment) };
    this.view.dispatch({ changes: { from: earlier.length, insert }, selection, scrollIntoView: true });
    this.flush();
    this.focus();
  }
}

Object.assign(window, { OpscopeEditor, OpscopePatternEditor });

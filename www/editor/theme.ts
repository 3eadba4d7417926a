// The page's variables reach into the shadow root, so one theme serves light and dark.

import { EditorView } from "@codemirror/view";

const panel = { background: "var(--panel)", color: "var(--ink)", borderColor: "var(--rule)" };

export const theme = EditorView.theme({
  "&": { height: "100%", fontSize: "var(--code-size)" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--mono)", lineHeight: "var(--code-row)" },
  ".cm-content": { caretColor: "var(--ink)" },
  ".cm-gutters": { background: "var(--paper)", color: "var(--quiet)", border: "none", paddingLeft: "10px" },
  ".cm-activeLine": { background: "var(--hover)" },
  ".cm-placeholder": { color: "var(--quiet)" },
  ".cm-tooltip, .cm-panels, .cm-button, .cm-textfield": panel,
  ".cm-searchMatch": { background: "var(--found)" },
  "[data-tone=refusal]": { background: "var(--found)", boxShadow: "0 2px 0 var(--refusal)", borderRadius: "2px" },
  "[data-tone=rewrite]": { background: "var(--added-mark)", borderRadius: "2px" },
  ".cm-tooltip.cm-tooltip-autocomplete > ul": { fontFamily: "var(--mono)" },
  ".cm-tooltip-autocomplete ul li[aria-selected]": { background: "var(--accent-mark)", color: "var(--ink)" },
  // CodeMirror's own marks are images in data URLs, which the Content-Security-Policy forbids.
  ".cm-lintRange.cm-lintRange": { backgroundImage: "none", textDecoration: "underline wavy var(--erased)" },
  ".cm-lint-marker.cm-lint-marker": {
    content: "normal",
    clipPath: "polygon(50% 12%, 95% 90%, 5% 90%)",
    background: "var(--erased)",
    marginTop: "0.2em",
  },
});

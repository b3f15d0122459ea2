import { acceptCompletion, autocompletion, type CompletionContext } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { setDiagnostics } from "@codemirror/lint";
import type { Text } from "@codemirror/state";
import { Decoration, EditorView, keymap, MatchDecorator, placeholder, ViewPlugin } from "@codemirror/view";
import { useLayoutEffect, useRef } from "preact/hooks";
import { call } from "../api/client";
import type { ExpressionError } from "../api/messages";
import { kindNames, number } from "../words";

/** The server counts code points, and the editor UTF-16 units. */
const unitsOf = (text: string, codePoints: number) => [...text].slice(0, codePoints).join("").length;

async function complete(context: CompletionContext) {
  const text = context.state.sliceDoc(0, context.pos);
  if (!context.explicit && /\s$/.test(text)) return null;
  const control = new AbortController();
  context.addEventListener("abort", () => control.abort(), { onDocChange: true });
  const reply = await call("complete", { text }, control.signal).catch(() => null); // The count reports any failure.
  if (!reply) return null;
  const options = reply.candidates.map(({ text: label, kind, users }) => ({
    label,
    detail: [kind !== "KIND_UNSPECIFIED" && kindNames[kind], users !== "0" && number(users)]
      .filter(Boolean)
      .join(" · "),
  }));
  return { from: unitsOf(text, reply.start), options, filter: false };
}

// This only colours words. What they mean is for the server to say.
const words = new MatchDecorator({
  regexp: /('[^']*'|"[^"]*")|`[^`]*`|(#.*)|(?<![\w:.-])(AND|OR|XOR|NOT)(?![\w:.-])/gi,
  decoration: ([, text, comment, keyword]) =>
    Decoration.mark({ class: text ? "word-text" : comment ? "muted" : keyword ? "word-key" : "" }),
});

const colours = ViewPlugin.define(
  (view) => ({
    marks: words.createDeco(view),
    update(update) {
      this.marks = words.updateDeco(update, this.marks);
    },
  }),
  { decorations: ({ marks }) => marks },
);

function mark(doc: Text, error: ExpressionError) {
  const line = doc.line(Math.max(1, Math.min(error.line, doc.lines)));
  const from = line.from + unitsOf(line.text, error.column - 1);
  const word = /^(`[^`]*`|'[^']*'|[^\s(),]*)/.exec(doc.sliceString(from, line.to))?.[0] ?? "";
  return { from, to: from + word.length, severity: "error" as const, message: error.message };
}

interface Props {
  text: string;
  error?: ExpressionError;
  onChange: (text: string) => void;
}

export function Editor({ text, error, onChange }: Props) {
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const changed = useRef(onChange);
  changed.current = onChange;

  useLayoutEffect(() => {
    view.current = new EditorView({
      parent: parent.current as HTMLElement,
      extensions: [
        history(),
        colours,
        autocompletion({ override: [complete], icons: false, activateOnTypingDelay: 20 }),
        keymap.of([{ key: "Tab", run: acceptCompletion }, ...defaultKeymap, ...historyKeymap]),
        placeholder("For example: member AND country = 'DE' AND NOT purchase IN LAST 30 DAYS"),
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ "aria-label": "Expression" }),
        EditorView.cspNonce.of(document.querySelector<HTMLElement>("[name=style-nonce]")?.nonce ?? ""),
        EditorView.updateListener.of((update) => update.docChanged && changed.current(update.state.doc.toString())),
      ],
    });
    return () => view.current?.destroy();
  }, []);

  useLayoutEffect(() => {
    const doc = view.current?.state.doc;
    if (doc && doc.toString() !== text) view.current?.dispatch({ changes: { from: 0, to: doc.length, insert: text } });
  }, [text]);

  useLayoutEffect(() => {
    const state = view.current?.state;
    if (state) view.current?.dispatch(setDiagnostics(state, error ? [mark(state.doc, error)] : []));
  }, [error]);

  return <div ref={parent} class="editor" />;
}

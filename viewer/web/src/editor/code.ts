// CodeMirror for GLSL. It is a bundle of its own, loaded when a shader is first shown.
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { lintGutter, setDiagnostics, type Diagnostic } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorView, highlightActiveLine, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import type { LogLine } from "../answers";
import { glsl } from "./glsl";

export interface Code {
  text: () => string;
  setText: (text: string) => void;
  showLog: (log: LogLine[]) => void;
  goToLine: (line: number) => void;
  destroy: () => void;
}

const highlighting = HighlightStyle.define([
  { tag: tags.keyword, color: "var(--code-keyword)" },
  { tag: tags.typeName, color: "var(--code-type)" },
  { tag: [tags.number, tags.atom], color: "var(--code-number)" },
  { tag: tags.standard(tags.variableName), color: "var(--accent)" },
  { tag: [tags.comment, tags.meta], color: "var(--faint)" },
]);

const theme = EditorView.theme({
  "&": { height: "100%" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { font: "12px/1.5 var(--mono)" },
  ".cm-content": { caretColor: "var(--text)" },
  ".cm-gutters, .cm-panels, .cm-tooltip": { background: "var(--panel)", color: "var(--faint)", border: "none" },
  ".cm-activeLine": { background: "var(--hover)" },
});

export function createCode(host: HTMLElement, text: string, onEdit: () => void, onApply: () => void): Code {
  // In a shadow root CodeMirror adopts its styles, which the content security policy allows; it refuses style tags.
  const root = host.shadowRoot ?? host.attachShadow({ mode: "open" });
  const apply = { key: "Mod-Enter", run: (): boolean => (onApply(), true) };
  const view = new EditorView({
    doc: text,
    root,
    parent: root,
    extensions: [
      lineNumbers(),
      lintGutter(),
      EditorView.lineWrapping,
      history(),
      bracketMatching(),
      highlightActiveLine(),
      StreamLanguage.define(glsl),
      syntaxHighlighting(highlighting),
      theme,
      keymap.of([apply, ...defaultKeymap, ...historyKeymap, ...searchKeymap]),
      EditorView.contentAttributes.of({ "aria-label": "Shader source" }),
      EditorView.updateListener.of((update) => update.docChanged && onEdit()),
    ],
  });
  const lineAt = (line: number): { from: number; to: number } =>
    view.state.doc.line(Math.min(Math.max(1, line), view.state.doc.lines));
  const diagnose = ({ line, message }: LogLine): Diagnostic[] =>
    line ? [{ from: lineAt(line).from, to: lineAt(line).to, message, severity: "error" }] : [];
  return {
    text: () => view.state.doc.toString(),
    setText: (insert) => view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert } }),
    showLog: (log) => view.dispatch(setDiagnostics(view.state, log.flatMap(diagnose))),
    goToLine(line) {
      view.dispatch({ selection: { anchor: lineAt(line).from }, scrollIntoView: true });
      view.focus();
    },
    destroy: () => view.destroy(),
  };
}

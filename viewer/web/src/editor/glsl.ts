// The tokens of GLSL ES, for highlighting.
import type { StreamParser, StringStream } from "@codemirror/language";

const KEYWORD = new RegExp(
  "^(attribute|break|buffer|case|centroid|coherent|const|continue|default|discard|do|else|flat|for|highp|if|in|inout|" +
    "invariant|layout|lowp|mediump|out|patch|precise|precision|readonly|restrict|return|sample|shared|smooth|struct|" +
    "switch|uniform|varying|volatile|while|writeonly)$",
);
const TYPE = /^(void|bool|u?int|float|atomic_uint|[biu]?vec[234]|mat[234](x[234])?|[iu]?(sampler|image)[23CBE]\w*)$/;

function wordToken(stream: StringStream): string | null {
  const word = stream.current();
  if (KEYWORD.test(word)) return "keyword";
  if (TYPE.test(word)) return "typeName";
  if (word === "true" || word === "false") return "atom";
  return word.startsWith("gl_") || stream.match(/^\s*\(/, false) ? "variableName.standard" : null;
}

export const glsl: StreamParser<{ inComment: boolean }> = {
  languageData: { commentTokens: { line: "//", block: { open: "/*", close: "*/" } } },
  startState: () => ({ inComment: false }),
  token(stream, state) {
    if (state.inComment || stream.match("/*")) {
      state.inComment = !stream.match(/^.*?\*\//);
      if (state.inComment) stream.skipToEnd();
      return "comment";
    }
    if (stream.match(/^\/\/.*/)) return "comment";
    if (stream.match(/^#\s*\w+/)) return "meta";
    if (stream.match(/^(0x[\da-f]+|(\d+\.?\d*|\.\d+)(e[-+]?\d+)?)[uf]?/i)) return "number";
    if (stream.match(/^\w+/)) return wordToken(stream);
    stream.next();
    return null;
  },
};

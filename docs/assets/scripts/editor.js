// A plain textarea with invisible text, laid over a coloured copy of what it holds.
import { element } from "./dom.js";

export const HINT = "Ctrl+Enter runs. Tab indents; to move on, press Esc and then Tab.";
const INDENT = "    ";

// Each group is named for the Pygments class that gives it the colour it has in the book.
const TOKENS = new RegExp(
  [
    /(?<c1>#.*)/,
    /(?<s2>(?:\b[rbf]{1,2})?(?:"""[^]*?"""|'''[^]*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'))/,
    /(?<mi>\b\d[\d_]*\.?\d*(?:e[-+]?\d+)?)/,
    /(?<nf>(?<=\b(?:def|class) )\w+)/,
    /(?<nn>(?<=^from |^import (?:[\w.]+ as )?)[\w.]+)/,
    /\b(?<k>as|assert|break|class|continue|def|del|elif|else|except|finally|for|from)\b/,
    /\b(?<kn>global|if|import|lambda|nonlocal|pass|raise|return|try|while|with|yield)\b/,
    /\b(?<kc>True|False|None)\b/,
    /(?<![.\w])(?<nb>abs|all|any|dict|enumerate|float|int|len|list|max|min|next|print)\b/,
    /(?<![.\w])(?<bp>range|repr|round|sorted|str|sum|tuple|zip)\b/,
    /(?<p>[()[\]{},:])/,
    /(?<n>\w+|[^])/,
  ].map((pattern) => pattern.source).join("|"),
  "gmu",
);

function coloured(code) {
  const spans = new DocumentFragment();
  for (const { 0: text, groups } of code.matchAll(TOKENS)) {
    const className = Object.keys(groups).find((name) => groups[name]);
    spans.append(className === "n" ? text : element("span", { className }, text));
  }
  spans.normalize();
  return spans;
}

export function createEditor(code, onRun) {
  const colours = element("div", { className: "colours", ariaHidden: "true" });
  const area = element("textarea", {
    value: code, wrap: "off", spellcheck: false, autocapitalize: "off", autocomplete: "off",
    ariaLabel: "Python code", ariaDescription: HINT,
  });
  area.setAttribute("autocorrect", "off");
  const paint = () => colours.replaceChildren(coloured(`${area.value}\n`));
  area.addEventListener("input", paint);
  area.addEventListener("scroll", () => {
    area.scrollTop = 0;
    colours.style.translate = `${-area.scrollLeft}px`;
  });
  handleKeys(area, onRun);
  paint();
  return element("div", { className: "editor" }, colours, area);
}

function handleKeys(area, onRun) {
  let tabIndents = false; // someone who is only tabbing through the page passes straight on
  area.addEventListener("blur", () => (tabIndents = false));
  for (const use of ["input", "click"]) area.addEventListener(use, () => (tabIndents = true));
  area.addEventListener("keydown", (event) => {
    const { key, shiftKey } = event;
    const command = event.ctrlKey || event.metaKey;
    if (event.isComposing || key === "Shift") return;
    if (key !== "Tab") tabIndents = key !== "Escape";
    if (key === "Enter" && command) onRun();
    else if (key === "Enter") newLine(area);
    else if (key === "Tab" && tabIndents) indentLines(area, shiftKey);
    else if (key === "Backspace" && !command && inIndentation(area)) indentLines(area, true);
    else return;
    event.preventDefault();
  });
}

const beforeCaret = (area) => area.value.slice(0, area.selectionStart).split("\n").at(-1);
const nextIndent = (line) => line.match(/^ */)[0] + (/^[^#]*[:([{]\s*$/.test(line) ? INDENT : "");
const inIndentation = (area) =>
  area.selectionStart === area.selectionEnd && /^( {4})+$/.test(beforeCaret(area));

/** Replace the selection. Unlike setting the value, this can be undone. */
const type = (area, text) => document.execCommand(text ? "insertText" : "delete", false, text);

function newLine(area) {
  type(area, `\n${nextIndent(beforeCaret(area))}`);
  area.scrollLeft = 0;
}

/** Move every line that the selection touches one level in, or out. */
function indentLines(area, out) {
  const { value, selectionStart: from, selectionEnd: to } = area;
  const start = from - beforeCaret(area).length;
  const end = `${value}\n`.indexOf("\n", Math.max(from, to - 1));
  const lines = value.slice(start, end);
  const moved = out ? lines.replace(/^ {1,4}/gm, "") : lines.replace(/^/gm, INDENT);
  if (moved === lines) return;
  area.setSelectionRange(start, end);
  type(area, moved);
  const caret = Math.max(start, to + moved.length - lines.length);
  area.setSelectionRange(from === to ? caret : start, caret);
}

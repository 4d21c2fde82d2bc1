
// The source, with each diagnostic under its line. Of a long file, only the rows in view exist.

const ROW = 22;
const FEW_ROWS = 600;
const SPARE_ROWS = 40;
const scroller = byId("scroller");
const diagnosticsAt = grouped(page.diagnostics, (each) => [Math.min(each.line, page.lines.length)]);
const SEVERITIES = ["error", "warning", "remark"];
const severityAt = (line) => SEVERITIES.find((s) => diagnosticsAt.get(line)?.some((d) => d.severity === s));

const rows = [];
const rowOfLine = [0];
for (let line = 1; line <= page.lines.length; line += 1) {
  rowOfLine.push(rows.length);
  rows.push({ line });
  for (const diagnostic of diagnosticsAt.get(line) ?? []) rows.push({ line, diagnostic });
}
const topOf = (line) => rowOfLine[Math.min(line, page.lines.length)] * ROW;

const lengths = page.lines.map((_, index) => textOf(index + 1).length);
byId("sheet").style.height = `${(rows.length + 2) * ROW}px`;
byId("rows").style.minWidth = `${lengths.reduce((a, b) => Math.max(a, b), 0) + 2}ch`;

const SYNTAX = /(\/\/.*)|("(?:[^"\\]|\\.)*")|([@^][\w$.]+)|(![\w$.]+|\b(?:tensor|memref|vector)<(?:[^<>]|<[^<>]*>)*>|\b(?:index|bf16|[fi]\d+)\b)/g;
const SYNTAX_CLASSES = ["comment", "string", "symbol", "type"];

function highlighted(text) {
  const nodes = [];
  let done = 0;
  for (const match of text.matchAll(SYNTAX)) {
    const kind = SYNTAX_CLASSES[match.slice(1).findIndex(Boolean)];
    nodes.push(text.slice(done, match.index), html("span", { class: kind }, match[0]));
    done = match.index + match[0].length;
  }
  return [...nodes, text.slice(done)];
}

function codeOf(line) {
  return page.lines[line - 1].map((piece) => (Array.isArray(piece) ? nameOf(piece[1], piece[0]) : highlighted(piece)));
}

function rowOf({ line, diagnostic }) {
  if (!diagnostic) {
    const kinds = classes("row", severityAt(line), state.lit.has(line) && "lit", line === state.line && "current");
    return html("div", { class: kinds, "data-row": line }, codeOf(line));
  }
  const { severity, message, code } = diagnostic;
  return html("div", { class: classes("row finding", severity, diagnostic === state.diagnostic && "selected") },
    textOf(line).match(/^\s*/)[0],
    html("button", { click: () => showDiagnostic(diagnostic), title: message },
      html("b", {}, severity), " ", message, " ", html("i", {}, `[${code}]`)));
}

let drawn = { first: 0, end: 0 };

function rowsInView(spare) {
  if (rows.length <= FEW_ROWS) return { first: 0, end: rows.length };
  const first = Math.floor(scroller.scrollTop / ROW);
  return {
    first: Math.max(0, Math.min(first, rows.length - 1) - spare),
    end: Math.min(rows.length, first + Math.ceil(scroller.clientHeight / ROW) + spare),
  };
}

function paintListing() {
  drawn = rowsInView(SPARE_ROWS);
  const shown = rows.slice(drawn.first, drawn.end);
  const top = `top:${drawn.first * ROW}px`;
  const numbers = shown.map(({ line, diagnostic }) => (
    html("div", { class: classes("number", !diagnostic && severityAt(line)) }, !diagnostic && `${line}`)
  ));
  byId("rows").replaceChildren(html("div", { class: "window", style: top }, shown.map(rowOf)));
  byId("gutter").replaceChildren(html("div", { class: "window", style: `${top};--least:${rows.length <= FEW_ROWS ? scroller.clientHeight : 0}px` },
    tracksBetween(drawn.first, drawn.end),
    html("div", { class: "numbers", style: `width:${`${page.lines.length}`.length + 2}ch` }, numbers)));
}
painters.push(paintListing);

function followScroll() {
  const { first, end } = rowsInView(0);
  if (first < drawn.first || end > drawn.end) paintListing();
}

function reveal(line) {
  const top = topOf(line);
  if (top < scroller.scrollTop + ROW || top > scroller.scrollTop + scroller.clientHeight - 3 * ROW) {
    scroller.scrollTop = top - scroller.clientHeight / 3;
  }
}

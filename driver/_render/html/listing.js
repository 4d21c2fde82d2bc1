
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
const longestLine = lengths.reduce((a, b) => Math.max(a, b), 0);
byId("rows").style.minWidth = `${longestLine + 2}ch`;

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

// A hit may run over several names, so each piece of text marks its own share of it.
function markHits(row) {
  const hits = [...row.textContent.matchAll(state.sought)].map((hit) => [hit.index, hit.index + hit[0].length]);
  const walker = document.createTreeWalker(row, NodeFilter.SHOW_TEXT);
  const nodes = [];
  while (hits.length && walker.nextNode()) nodes.push(walker.currentNode);
  let start = 0;
  for (const node of nodes) {
    const text = node.data;
    const pieces = [];
    let done = 0;
    for (const [from, to] of hits.map((hit) => hit.map((at) => Math.max(0, Math.min(at - start, text.length))))) {
      if (from === to) continue;
      pieces.push(text.slice(done, from), html("mark", {}, text.slice(from, to)));
      done = to;
    }
    if (done) node.replaceWith(...pieces, text.slice(done));
    start += text.length;
  }
}

function rowOf({ line, diagnostic }) {
  if (!diagnostic) {
    const kinds = classes("row", severityAt(line), state.lit.has(line) && "lit", line === state.line && "current");
    const row = html("div", { class: kinds, "data-row": line }, codeOf(line));
    row.querySelectorAll("[data-part]").forEach((name) => fill(name, { role: "button", tabindex: -1 }, []));
    if (state.sought) markHits(row);
    return row;
  }
  const { severity, message, code, missing } = diagnostic;
  return html("div", { class: classes("row finding", severity, diagnostic === state.diagnostic && "selected"), "data-below": line },
    textOf(line).match(/^\s*/)[0],
    html("button", { click: () => showDiagnostic(diagnostic), title: message, tabindex: -1 },
      html("b", {}, severity), " ", missing.length && [html("u", {}, `missing ${missing.map((part) => parts[part].label).join(", ")}`), " "],
      message, " ", html("i", {}, `[${code}]`)));
}

// What the keys reach in a line: its names, and then its diagnostics.
const stopsOf = (line) => [...byId("rows").querySelectorAll(`[data-row="${line}"] [data-part], [data-below="${line}"] button`)];

function focusedStop() {
  const row = document.activeElement?.closest(".row");
  const line = Number(row?.dataset.row ?? row?.dataset.below);
  return row ? { line, index: stopsOf(line).indexOf(document.activeElement) } : null;
}

function linesInView() {
  const lineAt = (y) => rows[Math.max(0, Math.min(rows.length - 1, Math.floor(y / ROW)))].line;
  return [lineAt(scroller.scrollTop + ROW / 2), lineAt(scroller.scrollTop + scroller.clientHeight - ROW / 2)];
}

// The current line, unless the user has scrolled away from it.
function lineOfUser() {
  const [first, last] = linesInView();
  return state.line !== null && first <= state.line && state.line <= last ? state.line : null;
}

// Tab goes through one line only, or it would never leave the source.
function placeTabStops() {
  byId("rows").querySelectorAll('[tabindex="0"]').forEach((stop) => { stop.tabIndex = -1; });
  const [first, last] = linesInView();
  let line = lineOfUser() ?? first;
  while (line < last && !stopsOf(line).length) line += 1;
  stopsOf(line).forEach((stop) => { stop.tabIndex = 0; });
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
    html("div", { class: classes("number", !diagnostic && severityAt(line)), "data-number": line }, !diagnostic && `${line}`)
  ));
  const focused = focusedStop();
  byId("rows").replaceChildren(html("div", { class: "window", style: top }, shown.map(rowOf)));
  if (focused) (stopsOf(focused.line)[focused.index] ?? scroller).focus({ preventScroll: true });
  placeTabStops();
  byId("gutter").replaceChildren(html("div", { class: "window", style: `${top};--least:${rows.length <= FEW_ROWS ? scroller.clientHeight : 0}px` },
    tracksBetween(drawn.first, drawn.end),
    html("div", { class: "numbers", style: `width:${`${page.lines.length}`.length + 2}ch` }, numbers)));
}
painters.push(() => { layOutTracks(); paintListing(); });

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

// The browser's own scrolling would leave a node hidden behind the pictures.
function revealSideways(node) {
  const { left, right } = node.getBoundingClientRect();
  const start = byId("gutter").getBoundingClientRect().right;
  const room = scroller.getBoundingClientRect().left + scroller.clientWidth - start;
  if (left >= start && right <= start + room) return;
  const indent = left - byId("rows").getBoundingClientRect().left;
  scroller.scrollLeft = indent + right - left <= room ? 0 : indent - Math.max(0, room - right + left) / 2;
}


// Where the user is: the address, the steps through the diagnostics, the search and the cursor.

// A diagnostic's link is its line and its code, and then a number if that is not enough.
const anchors = new Map([...grouped(page.diagnostics, ({ line, code }) => [`L${line}-${code}`])].flatMap(([name, alike]) => (
  alike.map((diagnostic, index) => [diagnostic, index ? `${name}-${index + 1}` : name])
)));

function setAddress(anchor) {
  try {
    history.replaceState(null, "", `#${encodeURIComponent(anchor)}`);
  } catch {
    // A page inside a notebook has no address of its own.
  }
}

function followAddress() {
  const diagnostic = page.diagnostics.find((each) => location.hash === `#${encodeURIComponent(anchors.get(each))}`);
  const line = Number(location.hash.match(/^#L(\d+)/)?.[1]);
  if (diagnostic) showDiagnostic(diagnostic);
  else if (line) {
    reveal(line);
    moveTo(Math.min(line, page.lines.length));
  }
}

// On another line, the steps begin anew.
function moveTo(line, fields = {}) {
  change({ line, visited: state.visited?.line === line ? state.visited : null, ...fields });
  setAddress(`L${line}`);
}

// A link in the panel is a look aside, after which the steps go on as before.
function goTo(line) {
  reveal(line);
  moveTo(line, state.diagnostic ? { visited: state.diagnostic } : {});
}

function leaveDetails() {
  showSummary();
  if (state.line !== null) setAddress(`L${state.line}`);
}

function stepThrough(diagnostics, direction) {
  const line = lineOfUser();
  const visited = line === null ? -1 : page.diagnostics.indexOf(state.visited);
  const wanted = new Set(diagnostics);
  const from = line ?? linesInView()[0];
  const isAhead = (each, index) => wanted.has(each) && (visited < 0 ? each.line >= from : index > visited);
  const isBehind = (each, index) => wanted.has(each) && (visited < 0 ? each.line < from : index < visited);
  const next = direction > 0 ? page.diagnostics.find(isAhead) ?? diagnostics[0] : page.diagnostics.findLast(isBehind) ?? diagnostics.at(-1);
  if (next) showDiagnostic(next);
}

// `direction` is 0 while the text is typed, so that the search stays on a line that still fits.
function find(direction) {
  const wanted = byId("find").value;
  const isLine = /^:\d+$/.test(wanted);
  const sought = wanted && !isLine ? new RegExp(wanted.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "gi") : null;
  const all = page.lines.map((_, index) => index + 1);
  const lines = all.filter((line) => (sought ? textOf(line).search(sought) >= 0 : `:${line}` === wanted));
  const from = (lineOfUser() ?? linesInView()[0]) + direction;
  const line = direction < 0 ? lines.findLast((each) => each <= from) ?? lines.at(-1) : lines.find((each) => each >= from) ?? lines[0];
  byId("found").value = wanted && (line ? `${lines.indexOf(line) + 1} of ${lines.length}` : "not found");
  if (!line) {
    change({ sought, lit: new Set() });
    return;
  }
  reveal(line);
  moveTo(line, { sought, lit: new Set(lines) });
  const row = byId("rows").querySelector(`[data-row="${line}"]`);
  revealSideways(row.querySelector("mark") ?? row);
}

// The arrows go from name to name, and past the lines that have none.
function moveCursor(across, down) {
  const focused = focusedStop();
  const beside = across && stopsOf(focused.line)[focused.index + across];
  let { line } = focused;
  const hasStops = () => page.lines[line - 1].some(Array.isArray) || diagnosticsAt.has(line);
  if (!beside) {
    do line += across + down; while (page.lines[line - 1] && !hasStops());
    if (!page.lines[line - 1]) return;
  }
  reveal(line);
  moveTo(line);
  const stops = stopsOf(line);
  const stop = stops.at(beside ? focused.index + across : down ? Math.min(focused.index, stops.length - 1) : Math.min(0, across));
  stop.focus({ preventScroll: true });
  revealSideways(stop);
}

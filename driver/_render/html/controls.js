
// The buttons, the search and the keys.

const toggle = (isOn, attributes, ...children) => html("button", { "aria-pressed": isOn, ...attributes }, ...children);

function choose(fields) {
  const buttons = () => [...document.querySelectorAll("nav button")];
  const focused = buttons().indexOf(document.activeElement);
  change(fields);
  paintControls();
  buttons()[focused]?.focus();
  if (state.part !== null) showPart(state.part);
}

function paintControls() {
  const { colouring } = state;
  const labelled = (id, label, buttons) => byId(id).replaceChildren(...(buttons.length ? [html("span", {}, label), ...buttons] : []));
  labelled("colourings", "Colour by", [...colourings.values()].map((each) => (
    toggle(each === colouring, { click: () => choose({ colouring: each, key: null }) }, each.name)
  )));
  byId("legend").replaceChildren(...[...colouring?.hues ?? []].slice(0, MANY).map(([key, hue]) => toggle(key === state.key, {
    class: "coloured", style: `--hue:${hue}`, title: "Colour only these", click: () => choose({ key: key === state.key ? null : key }),
  }, key, " ", html("small", {}, `×${colouring.members.get(key).length.toLocaleString("en")}`))));
  labelled("switches", "Show", tracks.map((track) => toggle(track.isShown, {
    click: () => { track.isShown = !track.isShown; choose({}); },
  }, track.name)));
}

function goTo(line) {
  reveal(line);
  change({ line });
}

function stepThrough(diagnostics, direction) {
  const index = diagnostics.indexOf(state.diagnostic);
  if (diagnostics.length) showDiagnostic(diagnostics.at(index < 0 ? Math.min(0, direction) : (index + direction) % diagnostics.length));
}

const counts = SEVERITIES.flatMap((severity) => {
  const found = page.diagnostics.filter((each) => each.severity === severity);
  return found.length ? [html("button", { class: severity, click: () => stepThrough(found, 1) }, counted(found.length, severity))] : [];
});
byId("counts").replaceChildren(...(counts.length ? counts : [html("span", { class: "clean" }, "no findings")]));

// `direction` is 0 while the text is typed, so that the search stays on a line that still fits.
function find(direction) {
  const wanted = byId("find").value.toLowerCase();
  const all = page.lines.map((_, index) => index + 1);
  const lines = all.filter((line) => wanted && (/^:\d+$/.test(wanted) ? `:${line}` === wanted : textOf(line).toLowerCase().includes(wanted)));
  const from = (state.line ?? 1) + direction;
  const line = direction < 0 ? lines.findLast((each) => each <= from) ?? lines.at(-1) : lines.find((each) => each >= from) ?? lines[0];
  byId("found").value = wanted && `${lines.indexOf(line) + 1} of ${lines.length}`;
  if (line) reveal(line);
  change({ line: line ?? state.line, lit: new Set(lines) });
}
byId("find").addEventListener("input", () => find(0));

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target === byId("find")) {
    if (event.key === "Enter") find(event.shiftKey ? -1 : 1);
    if (event.key === "Escape") scroller.focus();
    return;
  }
  const action = {
    n: () => stepThrough(page.diagnostics, 1),
    p: () => stepThrough(page.diagnostics, -1),
    "/": () => byId("find").select(),
    Escape: showSummary,
  }[event.key];
  if (action) {
    event.preventDefault();
    action();
  }
});

document.addEventListener("click", (event) => {
  const { part, line } = event.target.closest("[data-part], [data-line]")?.dataset ?? {};
  // A click on a fact's own line unfolds it, whichever of its words was hit.
  if (event.target.closest(".fact > summary")) {
    event.preventDefault();
    event.target.closest(".fact").open ^= true;
  } else if (part) {
    if (!scroller.contains(event.target)) reveal(parts[part].line);
    showPart(Number(part));
  } else if (line) goTo(Number(line));
});

scroller.addEventListener("scroll", () => { followScroll(); paintHeadings(); paintOverview(); });
scroller.addEventListener("pointermove", (event) => {
  const row = Math.floor((event.clientY - byId("sheet").getBoundingClientRect().top) / ROW);
  paintHeadings(rows[row]?.line);
});
new ResizeObserver(() => change({})).observe(scroller);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => change({}));

function followAddress() {
  const line = Number(location.hash.match(/^#L(\d+)$/)?.[1]);
  if (line) goTo(Math.min(line, page.lines.length));
}
addEventListener("hashchange", followAddress);

paintControls();
showSummary();
followAddress();

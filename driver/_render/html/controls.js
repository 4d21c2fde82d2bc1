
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

const counts = SEVERITIES.flatMap((severity) => {
  const found = page.diagnostics.filter((each) => each.severity === severity);
  return found.length ? [html("button", { class: severity, click: () => stepThrough(found, 1) }, counted(found.length, severity))] : [];
});
byId("counts").replaceChildren(...(counts.length ? counts : [html("span", { class: "clean" }, "no findings")]));

byId("find").addEventListener("input", () => find(0));

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

function actionOf({ key, shiftKey, target }) {
  if (target === byId("find")) return { Enter: () => find(shiftKey ? -1 : 1), Escape: () => scroller.focus() }[key];
  if (focusedStop() && key in ARROWS) return () => moveCursor(...ARROWS[key]);
  if (target.matches(".row [data-part]") && ["Enter", " "].includes(key)) return () => target.click();
  return {
    n: () => stepThrough(page.diagnostics, 1),
    p: () => stepThrough(page.diagnostics, -1),
    "/": () => byId("find").select(),
    Escape: leaveDetails,
  }[key];
}

document.addEventListener("keydown", (event) => {
  const action = !(event.ctrlKey || event.metaKey || event.altKey) && actionOf(event);
  if (action) {
    event.preventDefault();
    action();
  }
});

document.addEventListener("click", ({ target }) => {
  const { part, line, row, number } = target.closest("[data-part], [data-line], [data-row], [data-number]")?.dataset ?? {};
  if (target.closest(".fact > summary")) return;
  if (part) {
    const here = Number(target.closest("[data-row]")?.dataset.row ?? parts[part].line);
    if (!scroller.contains(target)) reveal(here);
    moveTo(here);
    showPart(Number(part));
  } else if (line) goTo(Number(line));
  // Drawing the rows again would drop text that was just selected.
  else if (number || (row && getSelection().isCollapsed)) moveTo(Number(number ?? row));
});

// A click on a fact's own line unfolds it, whichever of its words was hit.
byId("inspector").addEventListener("click", (event) => {
  if (!event.target.closest(".fact > summary")) return;
  event.preventDefault();
  event.target.closest(".fact").open ^= true;
});
byId("rows").addEventListener("keyup", ({ key, target }) => key === "Tab" && revealSideways(target));

// The tracks change their widths only once the scrolling rests, so that the source does not shake.
const REST = 150;
let resting;
function settle() {
  if (layOutTracks()) {
    paintListing();
    paintHeadings();
  }
  placeTabStops();
}
scroller.addEventListener("scroll", () => {
  followScroll();
  paintHeadings();
  paintOverview();
  clearTimeout(resting);
  resting = setTimeout(settle, REST);
});
scroller.addEventListener("pointermove", (event) => {
  const row = Math.floor((event.clientY - byId("sheet").getBoundingClientRect().top) / ROW);
  paintHeadings(rows[row]?.line);
});
new ResizeObserver(() => change({})).observe(scroller);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => change({}));

addEventListener("hashchange", followAddress);

paintControls();
showSummary();
followAddress();

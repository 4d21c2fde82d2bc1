// The contents of the page, what is selected, and ways to make elements.
// Users' text only ever becomes text nodes and attribute values.

const byId = (id) => document.getElementById(id);
const page = JSON.parse(byId("contents").textContent);
const parts = page.parts.map(([label, name, line, type, owner]) => (
  { label, name, line, type, owner, isValue: owner !== null }
));
const state = {
  part: null, diagnostic: null, line: null, lit: new Set(), colouring: null, key: null,
  // The pattern that is searched for, and the diagnostic from which `n` and `p` go on.
  sought: null, visited: null,
};

// Those who draw the state. Each is called after a change of it.
const painters = [];
function change(fields) {
  Object.assign(state, fields);
  painters.forEach((paint) => paint());
}

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value !== null && value !== undefined) node.setAttribute(name, value);
  }
  for (const child of children.flat(2)) if (child) node.append(child);
  return node;
}
const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) => (
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children)
);
const classes = (...names) => names.filter(Boolean).join(" ");
const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
const textOf = (line) => (page.lines[line - 1] ?? []).map((piece) => (Array.isArray(piece) ? piece[0] : piece)).join("");

function grouped(items, keysOf) {
  const groups = new Map();
  for (const item of items) {
    for (const key of keysOf(item)) {
      if (!groups.has(key)) groups.set(key, []);
      groups.get(key).push(item);
    }
  }
  return groups;
}

// Red is kept for faults.
const HUES = [212, 32, 150, 275, 185, 322, 85, 245, 52, 165, 298, 115];
const tiles = page.tracks.flatMap((track) => track.pictures.flatMap((picture) => picture.tiles));
if (tiles.length) page.colourings.push({ name: "tile", parts: tiles });
const colourings = new Map(page.colourings.map(({ name, parts: keys }) => {
  const members = grouped(keys, ([, key]) => [key]);
  const order = [...members.keys()].sort(new Intl.Collator("en", { numeric: true }).compare);
  const hues = new Map(order.map((key, index) => [key, HUES[index % HUES.length]]));
  return [name, { name, keys: new Map(keys), members, hues }];
}));
state.colouring = [...colourings.values()].find((each) => each.hues.size > 1) ?? colourings.values().next().value ?? null;

function hueOf(part) {
  const key = state.colouring?.keys.get(part);
  return state.key === null || key === state.key ? state.colouring?.hues.get(key) : undefined;
}

// The name of a part, in its colour. A click anywhere on the page selects it.
function nameOf(part, text = parts[part].label, tag = "span") {
  const hue = hueOf(part);
  return html(tag, {
    class: classes(parts[part].isValue ? "value" : "operation", hue !== undefined && "coloured", part === state.part && "selected"),
    style: hue === undefined ? null : `--hue:${hue}`,
    title: hue === undefined ? null : `${state.colouring.name} ${state.colouring.keys.get(part)}`,
    "data-part": part,
  }, text);
}

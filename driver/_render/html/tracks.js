
// The pictures beside the source. They are made of bars, marks and links: see drawing.py.

const PADDING = 8;
const CHARACTER = 6.2;
const NARROWEST = 44;
// The source keeps the pixels of this many characters, unless the tracks would get less than a share.
const SOURCE_CHARACTER = 7.6;
const SOURCE_COLUMNS = 80;
const LEAST_SHARE = 0.25;
const tracks = page.tracks.map((track) => ({
  ...track,
  isShown: true,
  differs: new Set(track.pictures.map((picture) => JSON.stringify(picture.headings))).size > 1,
}));

// The lanes that a track needs beside some lines. Those with headings stay together.
function lanesBeside(track, firstLine, lastLine) {
  let most = 0;
  for (const picture of track.pictures.filter((each) => each.first <= lastLine && each.last >= firstLine)) {
    const note = (end, first, last) => {
      if (first <= lastLine && last >= firstLine) most = Math.max(most, picture.headings.length ? picture.lanes : end);
    };
    picture.bars.forEach(([lane, width, first, last]) => note(lane + width, first, last));
    picture.halos.forEach(([lane, line]) => note(lane + 1, line, line));
  }
  return most;
}

// The tracks that have something in view, with their lanes and widths. They shrink alike for the source.
let columns = [];
function layOutTracks() {
  const before = columns.map(({ track, lanes, width }) => [track.name, lanes, width]).join();
  const switchedOn = tracks.filter((track) => track.isShown);
  byId("headings").hidden = !switchedOn.length;
  const wanted = switchedOn
    .map((track) => ({ track, lanes: lanesBeside(track, ...linesInView()) }))
    .filter(({ lanes }) => lanes)
    .map(({ track, lanes }) => ({ track, lanes, width: Math.min(300, Math.max(60, lanes * track.laneWidth + 2 * PADDING)) }));
  const source = (Math.min(longestLine + 1, SOURCE_COLUMNS) + `${page.lines.length}`.length + 2) * SOURCE_CHARACTER;
  const room = Math.max(scroller.clientWidth * LEAST_SHARE, scroller.clientWidth - source);
  const spare = wanted.reduce((sum, { width }) => sum + width - NARROWEST, 0);
  const scale = Math.max(0, Math.min(1, (room - wanted.length * NARROWEST) / spare));
  columns = wanted.map((each) => ({ ...each, width: Math.floor(NARROWEST + (each.width - NARROWEST) * scale) }));
  return before !== columns.map(({ track, lanes, width }) => [track.name, lanes, width]).join();
}
const laneWidth = ({ track, lanes, width }, picture) => Math.min(track.laneWidth, (width - 2 * PADDING) / Math.min(lanes, picture.lanes));

function shape(tag, kinds, { colour, part, title }, attributes) {
  const hue = colour ? colourings.get(colour[0])?.hues.get(colour[1]) : undefined;
  return svg(tag, {
    class: classes(kinds, hue !== undefined && "coloured", part !== null && part === state.part && "selected"),
    style: hue === undefined ? null : `--hue:${hue}`,
    "data-part": part,
    ...attributes,
  }, svg("title", {}, title));
}

const OUTLINES = {
  dot: (r) => `m${-r} 0a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`,
  ring: (r) => OUTLINES.dot(r - 0.5),
  square: (r) => `m${-r} ${-r}h${2 * r}v${2 * r}h${-2 * r}z`,
  cross: (r) => `m${-r} ${-r}l${2 * r} ${2 * r}m0 ${-2 * r}l${-2 * r} ${2 * r}`,
  start: (r) => `m${-r - 1} ${-r}h${2 * r + 2}l${-r - 1} ${2 * r}z`,
  leave: (r) => `m0 ${-r - 1}l${r + 1} ${r + 1}l${-r - 1} ${r + 1}l${-r - 1} ${-r - 1}z`,
};

// A link turns within one row, and runs straight for the rest. Within a lane, it steps aside.
function route(x1, y1, x2, y2, aside) {
  const turn = Math.sign(y2 - y1) * Math.min(ROW, Math.abs(y2 - y1));
  if (x1 !== x2) {
    const y = y2 - turn;
    const x = Math.abs(y2 - y1) > ROW ? x1 + Math.sign(x2 - x1) * aside : x1;
    return `M${x1} ${y1}Q${x} ${y1} ${x} ${x === x1 ? y1 : y1 + turn / 2}V${y}Q${x} ${y2} ${x2} ${y2}`;
  }
  // What races with itself gets a loop.
  if (y1 === y2) return `M${x1} ${y1}c${2.5 * aside} ${-ROW} ${2.5 * aside} ${ROW} 0 0`;
  if (y2 - y1 === ROW) return `M${x1} ${y1}V${y2}`;
  const x = x1 + (y2 > y1 ? aside : -aside);
  return `M${x1} ${y1}Q${x} ${y1} ${x} ${y1 + turn / 2}V${y2 - turn / 2}Q${x} ${y2} ${x2} ${y2}`;
}

// Where routines differ in their lanes, each is labelled at its top.
function shapesOf(picture, size, firstLine, lastLine, top, isLabelled) {
  const x = (lane) => PADDING + (lane + 0.5) * size;
  // What reaches far out of view is cut short, which keeps the browser's work small.
  const y = (line) => topOf(Math.max(firstLine - 2, 1, Math.min(line, lastLine + 2))) + ROW / 2 - top;
  const shows = (a, b) => Math.min(a, b) <= lastLine && Math.max(a, b) >= firstLine;
  const nodes = [];
  const labels = [];
  if (isLabelled && shows(picture.first, picture.first)) {
    for (const [lane, width, label] of picture.headings) {
      const room = Math.floor((width * size) / CHARACTER);
      const text = label.length > room ? `${label.slice(0, room - 1)}…` : label;
      if (room > 2) nodes.push(svg("text", { class: "heading", x: x(lane + (width - 1) / 2), y: y(picture.first) + 3.5 }, text));
    }
  }
  for (const [lane, width, first, last, style, colour, part, title, label] of picture.bars) {
    if (!shows(first, last)) continue;
    const thickness = style === "line" ? 2 : Math.max(1, width * size - Math.min(3, size / 4));
    const reach = style === "line" ? 0 : ROW / 2 - 2;
    // ZA has no holes where diagnostics stand, and a fault touches the bar that it continues.
    const gapAfter = (line) => (diagnosticsAt.get(line)?.length ?? 0) * ROW;
    const below = picture.tiles.length ? gapAfter(last) : 0;
    const above = style === "faulty" && !picture.tiles.length ? gapAfter(first - 1) : 0;
    const middle = x(lane + (width - 1) / 2);
    nodes.push(shape("rect", classes("bar", style, size < 4 && "thin"), { colour, part, title }, {
      x: middle - thickness / 2, y: y(first) - reach - above, width: thickness, height: y(last) - y(first) + 2 * reach + above + below, rx: Math.min(3, thickness / 2),
    }));
    if (label && label.length * CHARACTER < thickness) labels.push(svg("text", { x: middle, y: y(first) + 3.5 }, label));
  }
  for (const [fromLane, from, toLane, to, style, part, title] of picture.links) {
    if (!shows(from, to)) continue;
    const d = route(x(fromLane), y(from), x(toLane), y(to), Math.min(10, size / 2));
    nodes.push(shape("path", `link ${style}`, { part, title }, { d }));
  }
  for (const [lane, line, index] of picture.halos) {
    if (!shows(line, line)) continue;
    const diagnostic = page.diagnostics[index];
    nodes.push(svg("circle", {
      class: classes("halo", diagnostic === state.diagnostic && "selected"), cx: x(lane), cy: y(line), r: 8.5, click: () => showDiagnostic(diagnostic),
    }, svg("title", {}, `${diagnostic.message} [${diagnostic.code}]`)));
  }
  const radius = Math.max(2.5, Math.min(4.5, size / 4));
  for (const [lane, line, kind, colour, part, title] of picture.marks) {
    if (!shows(line, line)) continue;
    nodes.push(shape("path", `mark ${kind}`, { colour, part, title }, { d: `M${x(lane)} ${y(line)}${OUTLINES[kind](radius)}` }));
  }
  return [...nodes, ...labels];
}

// A long function's arena never fits beside the lines in view, so the summary has it whole.
function wholePicture({ first, last, lanes, bars, links }) {
  const box = { class: "track whole arena", viewBox: `0 0 ${lanes} ${last - first + 1}`, preserveAspectRatio: "none" };
  return svg("svg", box,
    bars.map(([lane, width, top, bottom, style, colour, part, title]) => shape("rect", `bar ${style}`, { colour, part, title }, {
      x: lane, y: top - first, width: Math.max(width, 0.01), height: bottom - top + 1,
    })),
    links.map(([, line, , , style, part, title]) => shape("path", `link ${style}`, { part, title }, { d: `M0 ${line - first + 0.5}H${lanes}` })));
}

function tracksBetween(firstRow, endRow) {
  const [firstLine, lastLine] = [rows[firstRow].line, rows[endRow - 1].line];
  return columns.map((column) => svg("svg", { class: `track ${column.track.id}`, width: column.width, height: (endRow - firstRow) * ROW },
    column.track.pictures
      .filter((picture) => picture.first <= lastLine && picture.last >= firstLine)
      .map((picture) => shapesOf(picture, laneWidth(column, picture), firstLine, lastLine, firstRow * ROW, column.track.differs))));
}

// The headings name the lanes of the routine that is pointed at, or else of the first in view.
function paintHeadings(line = null) {
  const [first] = linesInView();
  byId("headings").replaceChildren(...columns.map((column) => {
    const { track, width } = column;
    const picture = track.pictures.findLast((each) => line !== null && each.first <= line && line <= each.last)
      ?? track.pictures.find((each) => each.last > first) ?? track.pictures.at(-1);
    const size = laneWidth(column, picture);
    return html("div", { style: `width:${width}px`, title: track.legend.replaceAll("`", "") }, html("b", {}, track.name), " ", picture.caption,
      picture.headings.map(([lane, lanes, label]) => (
        html("span", { style: `left:${PADDING + lane * size}px;width:${lanes * size}px`, title: label }, label)
      )));
  }));
}
painters.push(() => paintHeadings());

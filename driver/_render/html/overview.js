
// The whole file in a strip: its colours, its diagnostics, and the part that is in view.

const overview = byId("overview");
const strip = document.createElement("canvas");
const themed = (name) => getComputedStyle(document.body).getPropertyValue(`--${name}`);
const pixelsPerRow = () => Math.min(4 * devicePixelRatio, strip.height / rows.length);

function paintStrip() {
  const width = Math.max(1, Math.round(overview.clientWidth * devicePixelRatio));
  const height = Math.max(1, Math.round(overview.clientHeight * devicePixelRatio));
  for (const canvas of [overview, strip]) Object.assign(canvas, { width, height });
  const pen = strip.getContext("2d");
  const scale = pixelsPerRow();
  const tick = (line, left, right, least) => (
    pen.fillRect(left * width, rowOfLine[line] * scale, (right - left) * width, Math.max(least * devicePixelRatio, scale * 0.75))
  );
  for (const [key, members] of state.colouring?.members ?? []) {
    pen.fillStyle = `hsl(${state.colouring.hues.get(key)} 65% 60%)`;
    if (state.key === null || key === state.key) members.forEach(([part]) => tick(parts[part].line, 0.1, 0.45, 0.5));
  }
  pen.fillStyle = themed("text");
  state.lit.forEach((line) => tick(line, 0.5, 0.62, 2));
  for (const severity of [...SEVERITIES].reverse()) {
    pen.fillStyle = themed(severity);
    page.diagnostics.forEach((each) => each.severity === severity && tick(each.line, 0.66, 1, 3));
  }
  paintOverview();
}
painters.push(paintStrip);

function paintOverview() {
  const pen = overview.getContext("2d");
  const scale = pixelsPerRow() / ROW;
  pen.clearRect(0, 0, overview.width, overview.height);
  pen.drawImage(strip, 0, 0);
  pen.fillStyle = "rgb(128 128 128 / 0.25)";
  if (scroller.scrollHeight > scroller.clientHeight) {
    pen.fillRect(0, scroller.scrollTop * scale, overview.width, Math.max(4, scroller.clientHeight * scale));
  }
}

for (const kind of ["pointerdown", "pointermove"]) {
  overview.addEventListener(kind, (event) => {
    if (event.buttons !== 1) return;
    scroller.scrollTop = ((event.offsetY * devicePixelRatio) / pixelsPerRow()) * ROW - scroller.clientHeight / 2;
  });
}

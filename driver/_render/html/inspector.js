
// The panel: the list of diagnostics, one of them, or the facts of a part with their derivations.

const GATHERED = "";
const CUT = "...";
const MANY = 60;
const SAVED_INPUT = "input.mlir";
const inputAddress = page.stream?.text && URL.createObjectURL(new Blob([page.stream.text]));
const steps = page.steps.map(([relation, cells, premises, rule, line]) => ({ relation, cells, premises, rule, line }));
const factsOf = grouped(
  page.relations.flatMap((relation) => relation.steps.map((step) => ({ relation, step }))),
  ({ step }) => new Set(steps[step].cells.filter(Number.isInteger)),
);
const resultsOf = grouped(parts.keys(), (part) => (parts[part].isValue ? [parts[part].owner] : []));
const linesNaming = grouped(page.lines.map((_, index) => index + 1), (line) => (
  new Set(page.lines[line - 1].filter(Array.isArray).map(([, part]) => part))
));
const codes = new Map(page.codes.map(([name, ...texts]) => [name, texts]));

const lineLink = (line, text = `line ${line}`) => html("button", { class: "place", "data-line": line }, text);
const section = (title, ...children) => html("section", {}, html("h3", {}, title), ...children);
const prose = (text) => html("p", {}, text.split("`").map((piece, index) => (index % 2 ? html("code", {}, piece) : piece)));
const quoted = (word) => (/^[\w@%/.:=+,-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

// A long list shows its start and its end, and more at each click.
function gradually(items, show, tag = "ul") {
  const list = html(tag, {});
  const paint = (count) => {
    const hidden = items.length - count - MANY / 4;
    const more = html("li", { class: "more" }, html("button", { click: () => paint(count * 4) }, `${hidden.toLocaleString("en")} more…`));
    const shown = (first, end) => items.slice(first, end).map((item, index) => show(item, first + index));
    list.replaceChildren(...(hidden > 1 ? [...shown(0, count), more, ...shown(count + hidden)] : shown(0)));
  };
  paint(MANY / 2);
  return list;
}

function claim({ relation, cells }) {
  const words = cells.map((cell) => {
    if (Number.isInteger(cell)) return nameOf(cell, parts[cell].label, "button");
    return html("span", { class: "cell" }, /^[^(].* |^$/.test(cell) ? `"${cell}"` : cell);
  });
  const all = relation === "=" ? [words[0], "=", words[1]] : [html("b", {}, relation.replace(/^value-note$/, "note")), ...words];
  return html("code", {}, all.flatMap((word) => [word, " "]));
}

// A step's premises have lower indices, so the order of the indices is that of a derivation.
function reached(start, passes) {
  const seen = new Set(start);
  for (const index of seen) if (passes(index)) steps[index].premises.forEach((premise) => seen.add(premise));
  return [...seen].filter((index) => steps[index].relation !== GATHERED).sort((a, b) => a - b);
}

function ranges(numbers) {
  const runs = [];
  for (const number of numbers) {
    if (runs.at(-1)?.[1] === number - 1) runs.at(-1)[1] = number;
    else runs.push([number, number]);
  }
  return runs.map(([first, last]) => (first === last ? first : `${first}–${last}`)).join(", ");
}

function derivation(goal) {
  const all = reached([goal], () => true);
  const told = all.filter((index) => steps[index].relation !== CUT);
  const numbers = new Map(told.map((index, place) => [index, place + 1]));
  const list = gradually(told, (index, place) => {
    const step = steps[index];
    const premises = reached(step.premises, (each) => steps[each].relation === GATHERED).map((each) => numbers.get(each)).filter(Boolean);
    const from = premises.length ? ` from ${ranges(premises)}` : "";
    const [name, file, text] = page.rules[step.rule] ?? [];
    return html("li", { value: place + 1 },
      step.line && lineLink(step.line), claim(step),
      name ? html("details", { class: "rule" }, html("summary", {}, `by ${name}${from}`), html("pre", {}, `;; ${file}\n${text}`))
        : from && html("div", { class: "rule" }, `merged${from}`));
  }, "ol");
  list.className = "derivation";
  return { list, lines: told.map((index) => steps[index].line).filter(Boolean), isCut: all.length > told.length };
}

function command(words) {
  const file = page.stream ? SAVED_INPUT : page.file;
  const line = html("pre", { class: "command" }, ["eggcrate", "why", file, ...words, ...page.flags].map(quoted).join(" "));
  if (!page.stream) return line;
  const save = `save its input as ${SAVED_INPUT}`;
  return html("div", {}, line, html("p", { class: "rule" }, "This page was not made from a file. For this command, first ",
    inputAddress ? html("a", { href: inputAddress, download: SAVED_INPUT }, save) : save, "."));
}

// A fact that unfolds into its derivation, and then lights the lines of the steps.
function fact(index, words, { title, isOpen } = {}) {
  const body = html("div", {});
  const unfold = () => {
    const { list, lines, isCut } = derivation(index);
    body.replaceChildren(list, ...(isCut ? [html("p", {}, "This page leaves steps out. The command shows them all:")] : []), command(words));
    change({ lit: new Set(lines) });
  };
  const details = html("details", { class: "fact", toggle: () => (details.open ? unfold() : change({ lit: new Set() })) },
    html("summary", { title }, claim(steps[index])), body);
  details.open = Boolean(isOpen);
  return html("li", {}, details);
}

function inspect(...children) {
  const back = html("button", { class: "back", click: leaveDetails, title: "Escape" }, "← Summary");
  byId("inspector").replaceChildren(html("div", {}, state.part !== null || state.diagnostic ? back : null, ...children));
  byId("inspector").scrollTop = 0;
}

function showPart(part) {
  const { label, name, line, type, owner, isValue } = parts[part];
  change({ part, diagnostic: null, lit: new Set() });
  const groups = grouped(factsOf.get(part) ?? [], ({ relation }) => [relation.group]);
  const first = [...groups.values()][0]?.[0];
  const chosen = factsOf.get(part)?.find(({ relation }) => relation.name.replace("op-", "") === state.colouring?.name) ?? first;
  const listed = ({ relation, step }) => fact(step,
    [relation.name, ...steps[step].cells.map((cell) => (Number.isInteger(cell) ? parts[cell].name : cell))],
    { title: `(${[relation.name, ...relation.columns].join(" ")}) ${relation.summary}`, isOpen: step === chosen.step });
  const tile = colourings.get("tile")?.keys.get(part);
  const others = (resultsOf.get(isValue ? owner : part) ?? []).filter((each) => each !== part);
  const uses = (linesNaming.get(part) ?? []).filter((each) => each !== line);
  const chips = (items, show) => fill(gradually(items, (each) => html("li", {}, show(each))), { class: "chips" }, []);
  inspect(
    html("h2", { title: name }, html("code", {}, label), " ", lineLink(line)),
    html("p", { class: "about" }, type && html("code", {}, type), isValue && [type && " · ", "from ", nameOf(owner, parts[owner].label, "button")], tile && ` · in tile ${tile}`),
    [...groups].map(([group, facts]) => section(group, gradually(facts, listed))),
    !groups.size && html("p", {}, "The rules say nothing of it."),
    others.length && section(isValue ? "Defined with" : "Defines", chips(others, (each) => nameOf(each, parts[each].label, "button"))),
    uses.length && section("Used on lines", chips(uses, (each) => lineLink(each, `${each}`))),
  );
}

function showDiagnostic(diagnostic) {
  const { line, severity, code, message, notes, missing } = diagnostic;
  reveal(line);
  scroller.scrollLeft = 0;
  change({ part: null, diagnostic, visited: diagnostic, line, lit: new Set(notes.map(([at]) => at)) });
  setAddress(anchors.get(diagnostic));
  const token = (part) => html("li", {}, lineLink(parts[part].line), "This must wait for ", nameOf(part, parts[part].label, "button"), ".");
  const [summary, details] = codes.get(code) ?? [];
  const note = ([at, text]) => html("li", {}, lineLink(at), text, html("pre", {}, textOf(at).trim()));
  inspect(
    html("h2", { class: severity }, html("b", {}, severity), " ", html("code", {}, code), " ", lineLink(line)),
    html("p", { class: "message" }, message),
    missing.length && section(missing.length > 1 ? "Missing tokens" : "Missing token", fill(gradually(missing, token), { class: "notes" }, [])),
    notes.length && section("Notes", fill(gradually(notes, note), { class: "notes" }, [])),
    diagnostic.steps.length && section("Derivation", gradually(diagnostic.steps, (step) => fact(step, [diagnostic.table, `${line}`, code]))),
    summary && section("What it means", [summary, details].map(prose)),
  );
}

function showSummary() {
  change({ part: null, diagnostic: null, lit: new Set() });
  const entry = (each) => html("li", {}, html("button", { class: `entry ${each.severity}`, click: () => showDiagnostic(each) },
    html("span", { class: "place" }, `line ${each.line}`), html("b", {}, each.code), html("div", {}, each.message)));
  const symbol = (part) => html("li", {}, lineLink(parts[part].line),
    html("button", { "data-line": parts[part].line }, html("code", {}, textOf(parts[part].line).match(/@[^\s(]+/)?.[0] ?? parts[part].label)));
  const isLong = (picture) => picture.last - picture.first > MANY / 2;
  const whole = (picture) => html("li", {}, html("p", {}, lineLink(picture.first), `${picture.headings[0][2]}, ${picture.caption}`), wholePicture(picture));
  const bySeverity = grouped(page.diagnostics, (each) => [each.severity]);
  inspect(
    html("p", { class: "about" }, "Click a value or an operation for its facts, and a fact for its derivation. The keys n and p step through the diagnostics, and / finds. Tab and the arrows reach the names, and Enter opens one."),
    SEVERITIES.filter((each) => bySeverity.has(each)).map((each) => (
      section(counted(bySeverity.get(each).length, each), gradually(bySeverity.get(each), entry))
    )),
    tracks.map((track) => section(track.name, prose(track.legend), track.id === "arena" && gradually(track.pictures.filter(isLong), whole))),
    page.leftOut.length && section("Left out", html("p", {}, `These have too many rows for this page, so ask eggcrate query: ${page.leftOut.join(", ")}.`)),
    page.symbols.length > 1 && section("Symbols", gradually(page.symbols, symbol)),
  );
}

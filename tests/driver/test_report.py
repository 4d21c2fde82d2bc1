"""The page of `report`, in Chromium.

`PYTHONPATH=tests python tests/driver/test_report.py` takes the screenshot for the docs.
"""

import json
import re
import shlex
import shutil
from contextlib import contextmanager
from functools import cache

import pytest
from support import IS_THOROUGH, ROOT, command
from support.tile_programs import generated

import eggcrate

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
OFFLINE = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
EXAMPLES = ROOT / "examples"


@contextmanager
def chromium():
    playwright = pytest.importorskip("playwright.sync_api", reason="playwright is not installed")
    if not CHROMIUM:
        pytest.skip("chromium is not installed")
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=CHROMIUM, args=OFFLINE)
        yield browser.new_page(viewport={"width": 1320, "height": 610})
        browser.close()


@pytest.fixture(scope="module")
def tab():
    with chromium() as page:
        page.set_default_timeout(20_000)
        yield page


@pytest.fixture
def show(tab, tmp_path):
    """Opens HTML. The test fails if the page has an error, or asks for anything else."""
    path, problems = tmp_path / "page.html", []
    listeners = {
        "pageerror": lambda error: problems.append(error),
        "console": lambda message: problems.append(message.text),
        "request": lambda request: request.url == path.as_uri() or problems.append(request.url),
    }

    def open_page(html):
        path.write_text(html, "utf-8")
        tab.goto(path.as_uri())
        return tab

    for event, listener in listeners.items():
        tab.on(event, listener)
    yield open_page
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert problems == []


def named(page, line, text):
    return page.locator(f'[data-row="{line}"]').get_by_text(text, exact=True).first


def texts(page, selector):
    return [" ".join(text.split()) for text in page.locator(selector).all_text_contents()]


def lines_of(page, selector):
    """Return the lines of the source beside which each of some shapes begins and ends."""
    return page.eval_on_selector_all(
        selector,
        """shapes => shapes.map(shape => {
          const {top, bottom} = shape.getBoundingClientRect();
          const rows = [...document.querySelectorAll('[data-row]')].filter(row => {
            const box = row.getBoundingClientRect(), middle = (box.top + box.bottom) / 2;
            return top - 1 <= middle && middle <= bottom + 1;
          });
          return [...new Set([rows[0], rows.at(-1)])].map(row => +row.dataset.row);
        })""",
    )


def test_colours_diagnostics_and_a_derivation(show):
    page = show(eggcrate.report(EXAMPLES / "spaces.mlir").html)
    hues = [named(page, 8, name).get_attribute("style") for name in ("%tile", "%global", "%result")]
    assert named(page, 3, "%local").get_attribute("style") == hues[0] != hues[1]
    assert hues[1] and not hues[2]
    (finding,) = texts(page, '[data-row="8"] + .finding')
    assert finding == "error inconsistent memory space on true/false operands [space-conflict]"

    named(page, 8, "%tile").click()
    page.wait_for_selector(".derivation")
    assert texts(page, ".derivation > li > code") == [
        "pinned %local 3",
        "flows arith.select %local %tile",
        "space %tile 3",
    ]
    assert lines_of(page, ".row.lit") == [[3], [7]]
    page.locator(".derivation").get_by_text("%local").first.click()
    assert texts(page, "#inspector h2") == ["%local line 3"]

    page.keyboard.press("n")
    assert lines_of(page, ".row.lit") == [[3], [4]]
    assert "Two memory spaces meet" in page.inner_text("#inspector")
    page.locator("#legend button").first.click()
    assert set(texts(page, ".row .coloured")) == {"%global"}


def test_queues_and_buffers_stand_beside_their_lines(show):
    page = show(eggcrate.report(EXAMPLES / "report.mlir").html)
    assert texts(page, "#headings span") == ["host", "%upload", "%compute"]
    assert lines_of(page, ".queues .mark.dot") == [[6], [7], [8], [9], [10], [12], [13]]
    middles = [round(each.bounding_box()["x"]) for each in page.locator(".queues .mark.dot").all()]
    assert [x == middles[0] for x in middles] == [True, False, True, False, False, False, True]
    tokens = dict(zip(texts(page, ".link.solid"), lines_of(page, ".link.solid"), strict=True))
    assert (tokens["%moved"], tokens["%back"]) == ([10, 12], [12, 14])
    assert lines_of(page, ".queues .link.faulty") == [[10, 13]]
    assert texts(page, ".queues .link.faulty") == ["a wait for %moved is missing"]
    assert "missing %moved" in page.inner_text('[data-row="13"] + .finding')
    assert (lines_of(page, ".queues .halo"), lines_of(page, ".buffers .halo")) == ([[13]], [[11]])
    assert lines_of(page, ".buffers .bar.solid") == [[6, 13], [7, 16], [11, 15]]
    assert lines_of(page, ".buffers .bar.faulty") == [[16, 17]]
    assert lines_of(page, ".buffers .cross") == [[13], [16]]
    page.locator(".buffers .cross").first.click()
    assert texts(page, "#inspector h2") == ["gpu.dealloc line 13"]
    page.get_by_role("button", name="Queues").click()
    assert page.locator(".queues").count() == 0


def opened(page):
    return page.url.partition("#")[2]


WIDE = "\n".join(
    [
        "func.func @f(%x: f32, %i: index) {",
        *(f"  %a{n} = memref.alloca() : memref<4xf32>" for n in range(30)),
        *(f"  memref.store %x, %a{n}[%i] : memref<4xf32>" for n in range(30)),
        "  %one = memref.alloc() : memref<4xf32>",
        "  %two = memref.alloc() : memref<4xf32>",
        *(f"  %s{n} = arith.addf %x, %x : f32" for n in range(60)),
        f"  %far = arith.addf %x, %x : f32 // {'far ' * 60}a (Needle)",
        "  %three = memref.alloc() : memref<4xf32>",
        "  return\n}",
    ]
)


@cache
def wide_page():
    return eggcrate.report(WIDE).html


def test_the_address_and_the_steps_follow_the_user(show):
    page = show(wide_page())
    page.keyboard.press("n")
    assert opened(page) == "L62-leak"
    named(page, 62, "%one").click()
    assert opened(page) == "L62"
    page.keyboard.press("n")
    assert opened(page) == "L63-leak"
    for target, key, anchor in ('[data-number="70"]', "n", 125), ('[data-row="110"]', "p", 63):
        page.click(target)
        assert f"{opened(page)[1:]}" in target
        page.keyboard.press(key)
        assert opened(page) == f"L{anchor}-leak"
    page.locator(".halo").first.click(position={"x": 3, "y": 9})
    assert opened(page) == "L62-leak"
    page.evaluate("location.hash = 'L125-leak'")
    page.wait_for_selector("#inspector :text('%three is neither freed')")


def test_a_hit_is_marked_in_view_and_keys_reach_values(show):
    page = show(wide_page())
    page.focus("#scroller")
    for key in "Tab", "ArrowDown", "ArrowRight", "ArrowRight", "Enter":
        page.keyboard.press(key)
    assert texts(page, "#inspector h2") == ["%a1 line 3"]
    assert texts(page, ":focus") == ["%a1"]
    page.fill("#find", "A (needle)")
    hit, gutter, source = (
        page.locator(each).bounding_box() for each in ("mark", "#gutter", "#scroller")
    )
    assert gutter["width"] <= hit["x"] <= source["width"] - hit["width"]
    assert source["y"] <= hit["y"] <= source["y"] + source["height"] - hit["height"]
    page.fill("#find", "%far = arith")
    assert "".join(page.locator("mark").all_text_contents()) == "%far = arith"
    assert page.evaluate("document.getElementById('scroller').scrollLeft") == 0


def test_the_source_and_the_name_have_room(show):
    name = "models/" * 12 + "network.mlir"
    page = show(wide_page().replace("&lt;string&gt;", name))
    size = page.viewport_size
    page.set_viewport_size({"width": 1280, "height": 600})
    page.wait_for_function("() => document.getElementById('gutter').offsetWidth < 335")
    assert page.locator(".buffers").count() == 1
    assert page.locator("#scroller").bounding_box()["width"] > 335 + 600
    page.fill("#find", ":100")
    assert page.locator("#gutter .track").count() == 0
    page.set_viewport_size({"width": 800, "height": 600})
    box = page.locator("#file").bounding_box()
    page.set_viewport_size(size)
    assert box["x"] + box["width"] <= 800


def test_why_works_for_a_page_that_no_file_made(show, tmp_path):
    page = show(wide_page())
    page.keyboard.press("n")
    page.click(".fact > summary")
    with page.expect_download() as download:
        page.get_by_role("link", name="save its input").click()
    download.value.save_as(saved := tmp_path / download.value.suggested_filename)
    _, _, file, relation, *words = shlex.split(page.inner_text(".command"))
    assert (file, saved.read_text()) == (saved.name, WIDE)
    assert eggcrate.why(saved, relation, words)


def test_za_holds_two_tiles_and_a_third_is_delayed(show):
    page = show(eggcrate.report(EXAMPLES / "tiles.mlir").html)
    stays = list(zip(texts(page, ".za .bar"), lines_of(page, ".za .bar"), strict=True))
    assert [lines for title, lines in stays if title.startswith("%idle is in")] == [[6], [16]]
    assert not [title for title, _ in stays if "not in ZA" in title]
    assert lines_of(page, ".za .link.dashed") == [[6, 16]]
    left, right = (
        page.locator(".za .bar", has_text=name).bounding_box() for name in ("%l1", "%r1")
    )
    whole = page.locator(".za .faint").bounding_box()["width"]
    assert abs(left["x"] - right["x"]) == pytest.approx(whole / 2, abs=3)
    colours = [named(page, 9, name).get_attribute("style") for name in ("%l", "%left", "%r")]
    assert colours[0] == colours[1] != colours[2]
    assert "work is delayed" in page.inner_text('[data-row="3"] + .finding')


STAGES = """!m = memref<256xi32, 1>
func.func @f(%x: i32, %out: !m) {
  %a = memref.alloc() : !m
  %b = memref.alloc() : !m
  %c = memref.alloc() : !m
  linalg.fill ins(%x : i32) outs(%a : !m)
  cf.br ^first
^second:
  memref.copy %b, %c : !m to !m
  memref.copy %c, %out : !m to !m
  return
^first:
  memref.copy %a, %b : !m to !m
  cf.br ^second
}"""


def test_an_arena_is_bytes_over_time(show):
    page = show(eggcrate.report(STAGES, eggcrate.Options(memory_limits={"1": 4096})).html)
    assert "2,048 of 4,096 bytes" in texts(page, "#headings span")
    assert "Arena 1 in written order" in page.inner_text("#headings")
    bars = list(zip(texts(page, ".arena .solid"), lines_of(page, ".arena .solid"), strict=True))
    lives = [(title[:2], lines) for title, lines in bars]
    assert lives == [("%a", [6, 7]), ("%a", [13]), ("%b", [13, 14]), ("%b", [9]), ("%c", [9, 10])]
    a, b, c = (
        page.locator(".arena .solid", has_text=name).first.bounding_box()
        for name in ("%a", "%b", "%c")
    )
    whole, limit = (page.locator(f".arena .{kind}").bounding_box() for kind in ("faint", "line"))
    assert a["x"] == c["x"] and abs(a["x"] - b["x"]) == pytest.approx(whole["width"] / 2, abs=3)
    assert limit["x"] - whole["x"] == pytest.approx(2 * whole["width"], abs=4)
    assert texts(page, ".arena .link") == ["the peak: 2,048 bytes are live"]
    page.locator(".arena .solid", has_text="%c").click()
    page.locator(".fact > summary", has_text="buffer-life").click()
    assert "arena-offset %c 1" in " ".join(texts(page, ".fact > summary"))


def test_a_planned_program_shows_its_written_offsets():
    planned = eggcrate.opt(STAGES, ["plan-memory"]).text.replace("2048xi8", "4096xi8")
    page = contents(eggcrate.report(planned.replace("constant 1024 :", "constant 3072 :")))
    (picture,) = page["tracks"][-1]["pictures"]
    assert (picture["headings"][0][2], picture["caption"]) == ("4,096 bytes", "as planned")
    assert {(lane, width) for lane, width, *_ in picture["bars"]} == {(0, 48), (0, 12), (36, 12)}


def test_no_two_bars_cover_each_other():
    files = [(ROOT / "rules/transforms/report/buffers.mlir").read_text(), generated(0)]
    page = contents(
        eggcrate.report("// -----\n".join(files), eggcrate.Options(split_input_file=True))
    )
    pictures = [p for t in page["tracks"] if t["id"] in ("buffers", "za") for p in t["pictures"]]
    assert len(pictures) >= len(files)
    for picture in pictures:
        cells = [
            (lane, line)
            for start, width, first, last, style, *_ in picture["bars"]
            for lane in range(start, start + width * (style != "faint"))
            for line in range(first, last + 1)
        ]
        assert len(cells) == len(set(cells))
        assert max(cells)[0] < picture["lanes"]


ATTACK = "</script><img src=x onerror=document.title=1><!-- $title ${script} &amp;"
HOSTILE = f"""// {ATTACK}\x1b\udcff
func.func @"{ATTACK}"(%😀: i1) {{
  return
}}
// -----
func.func @"{ATTACK}"() {{
\t%é = bufferization.alloc_tensor() {{memory_space = "{ATTACK}"}} : tensor<4xf32>
\t%q = gpu.create_queue "{ATTACK}"
\treturn
}}"""
HOSTILE_RULE = f"""
;; (odd value text): {ATTACK}
(relation odd (Value String))
(rule ((tensor v) (result o _ v)) ((odd v "{ATTACK}") (warning o "{ATTACK}" "{ATTACK}")))
"""


def test_users_text_stays_text_also_in_a_notebook(show, rules):
    options = rules(HOSTILE_RULE, split_input_file=True)
    report = eggcrate.report(HOSTILE.replace("\n", "\r\n"), options, name=ATTACK)
    page = show(report.html)
    assert page.title() == f"{ATTACK} · eggcrate"
    shown = page.locator("[data-row]").all_text_contents()
    assert shown == re.sub("[\x1b\udcff]", "\ufffd", HOSTILE).split("\n")
    for target in (named(page, 7, "%é"), page.locator(".finding.warning button").first):
        target.click()
        page.locator(".fact > summary").last.click()
        assert ATTACK in page.inner_text("#inspector")
        assert page.locator("img").count() == 0
    words = shlex.split(page.inner_text(".command"))
    assert (words[2], words[-1]) == (ATTACK, "--split-input-file")
    page.get_by_role("button", name="odd", exact=True).click()
    assert texts(page, "#legend button") == [f"{ATTACK} ×1"]  # noqa: RUF001

    readable = HOSTILE.partition("// -----")[2]
    results = [report, eggcrate.check(HOSTILE, options), eggcrate.query(readable, "odd", options)]
    page = show("<meta charset=utf-8>" + "".join(each._repr_html_() for each in results))
    assert page.frame_locator("iframe").locator("#file").inner_text() == ATTACK
    assert ATTACK in page.inner_text("pre")
    assert texts(page, "td")[1] == ATTACK
    assert page.locator("img").count() == 0


@pytest.mark.slow
def test_ten_thousand_operations(show):
    steps = 10_000 if IS_THOROUGH else 1_000
    lines = [
        "func.func @f(%x: f32, %i: index) {",
        "%t0 = bufferization.alloc_tensor() {memory_space = 3} : tensor<4xf32>",
        *(f"%t{n + 1} = tensor.insert %x into %t{n}[%i] : tensor<4xf32>" for n in range(steps)),
        *(f"%s{n} = arith.addf %x, %x : f32" for n in range(10_000 - steps)),
        "%q = gpu.create_queue",
        "return }",
    ]
    html = eggcrate.report("\n".join(lines)).html
    assert len(html) < 600 * len(lines)
    page = show(html)
    page.keyboard.press("n")
    assert named(page, 10_003, "%q").bounding_box()["y"] < page.viewport_size["height"]
    page.fill("#find", f"%t{steps} =")
    named(page, steps + 2, f"%t{steps}").click()
    page.wait_for_selector(".derivation")
    derivation = texts(page, ".derivation > li > code")
    assert (derivation[0], derivation[-1]) == ("pinned %t0 3", f"space %t{steps} 3")
    assert page.locator(".derivation > li").last.get_attribute("value") == str(steps + 2)
    assert page.locator("*").count() < 3_000
    page.locator("#overview").click(position={"x": 5, "y": 0})
    assert named(page, 2, "%t0").bounding_box()["y"] > 0


def contents(report):
    return json.loads(re.search('id="contents">(.*?)</script>', report.html)[1])


def test_a_fault_is_drawn_on_what_has_it():
    text = """func.func @f(%n: index, %x: f32) {
  %gone = memref.alloc() : memref<4xf32>
  %kept = memref.alloc() : memref<4xf32>
  memref.dealloc %gone : memref<4xf32>
  memref.copy %kept, %gone : memref<4xf32> to memref<4xf32>
  memref.dealloc %kept : memref<4xf32>
  %d = gpu.alloc () : memref<4xf32>
  %t = gpu.memset async %d, %x : memref<4xf32>, f32
  %u = gpu.launch async blocks(%a, %b, %c) in (%e = %n, %f = %n, %g = %n) threads(%h, %i, %j) in (%k = %n, %l = %n, %m = %n) {
    %y = memref.load %d[%n] : memref<4xf32>
    gpu.terminator
  }
  gpu.wait [%t, %u]
  vendor.op
  vendor.op
  vendor.other
  return
}"""
    page = contents(eggcrate.report(text, eggcrate.Options(codes={"leak": "error"})))
    queues, buffers, _ = (track["pictures"][0] for track in page["tracks"])
    faults = [title for *_, style, _, _, title, _ in buffers["bars"] if style == "faulty"]
    assert faults == ["%gone is used after its life", "%d leaks"]
    lanes = {line: lane for lane, line, *_ in queues["marks"]}
    assert lanes[10] == lanes[9] != lanes[13]
    shown = {each["line"]: each for each in page["diagnostics"]}
    assert (shown[7]["severity"], shown[7]["table"]) == ("error", "warning")
    assert [shown[line]["message"] for line in shown if line > 13] == [
        "no format describes vendor.op, here and in 1 more place",
        "no format describes vendor.other",
    ]


def test_each_name_leads_to_the_value_in_scope():
    page = contents(
        eggcrate.report("""func.func @f(%c: i1, %x: i32) {
  %r:2 = scf.if %c -> (i32, i32) {
    %t = arith.addi %x, %x : i32 // %c
    scf.yield %t, %t : i32, i32
  } else {
    %t = arith.muli %x, %x : i32
    scf.yield %t, %x : i32, i32
  }
  "vendor.use"(%r#1, %r) {text = "%x"} : (i32, i32) -> ()
  cf.br ^next(%x : i32)
^next(%y: i32):
  return
}""")
    )

    def names(line):
        return [page["parts"][p[1]][1] for p in page["lines"][line - 1] if isinstance(p, list)]

    assert names(3) == ["@f/%t:3:5", "@f/arith.addi:3:5", "@f/%x", "@f/%x"]
    assert names(7)[1:] == ["@f/%t:6:5", "@f/%x"]
    assert names(9) == ["@f/vendor.use:9:3", "@f/%r#1", "@f/%r#0"]
    assert names(10)[1:] + names(11) == ["@f/%x", "@f/%y"]


@pytest.mark.parametrize(("name", "relation"), [("spaces", "space"), ("report", "queue")])
def test_the_page_derives_what_why_derives(name, relation):
    path = EXAMPLES / f"{name}.mlir"
    page = contents(eggcrate.report(path))

    def told(index):
        name, cells, premises, *_ = page["steps"][index]
        row = name, *(page["parts"][cell][1] if isinstance(cell, int) else cell for cell in cells)
        return {each for premise in premises for each in told(premise)} | ({row} if name else set())

    (goals,) = (each["steps"] for each in page["relations"] if each["name"] == relation)
    assert goals
    assert list(map(told, goals)) == [
        {(step.relation, *map(str, step.arguments)) for step in steps}
        for steps in eggcrate.why(path, relation)
    ]


def test_a_page_is_written_for_a_file_that_cannot_be_read(tmp_path, show):
    done = command("report", "-", "-o", tmp_path / "out.html", stdin=b"func.func @f() {\n")
    assert (done.returncode, done.stdout) == (1, b"")
    assert b"[syntax]" in done.stderr
    assert "[syntax]" in show((tmp_path / "out.html").read_text("utf-8")).inner_text(".finding")
    assert show(eggcrate.report("").html).inner_text("#counts") == "no findings"


if __name__ == "__main__":
    with chromium() as page:
        page.set_content(eggcrate.report(EXAMPLES / "report.mlir", name="report.mlir").html)
        page.get_by_role("button", name="1 error").click()
        page.screenshot(path=ROOT / "docs/report.png")

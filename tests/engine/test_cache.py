"""The cache on disk changes nothing but the time."""

import os
import subprocess
import sys

import pytest
from support import ROOT

from eggcrate.backend.engine.language import built_in
from eggcrate.backend.engine.language.dependencies import Dependencies
from eggcrate.backend.engine.runtime.stratify import Library
from eggcrate.frontend import disk_cache
from eggcrate.frontend.disk_cache import Entry, Memo
from eggcrate.frontend.source import Source

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")


@pytest.fixture
def place(tmp_path, monkeypatch):
    monkeypatch.delenv("EGGCRATE_NO_CACHE", raising=False)
    monkeypatch.setenv("EGGCRATE_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def entry(tmp_path, place):
    """Gives the entry that a new process would see."""
    (tmp_path / "rules").mkdir()
    (tmp_path / "rules/a.egg").write_text("a")

    def fresh():
        disk_cache._stamp.cache_clear()
        return Entry("test", str(tmp_path / "rules"))

    assert fresh().load() is None
    fresh().save([1])
    assert fresh().load() == [1]
    return fresh


@pytest.mark.parametrize("name", ["a.egg", "new.egg", "new.py"])
def test_a_changed_source_makes_a_value_stale(entry, tmp_path, place, name):
    (tmp_path / "rules" / name).write_text("other")
    assert entry().load() is None
    entry().save([2])
    assert (entry().load(), len([*place.iterdir()])) == ([2], 1)


@pytest.mark.parametrize("damage", [lambda b: b"", lambda b: b[:-1], lambda b: b[:-3] + b"\2a."])
def test_a_damaged_file_is_not_read(entry, place, damage):
    (file,) = place.iterdir()
    file.write_bytes(damage(file.read_bytes()))
    assert entry().load() is None


@posix_only
def test_the_cache_is_private(entry, place):
    (file,) = place.iterdir()
    assert (place.stat().st_mode & 0o777, file.stat().st_mode & 0o777) == (0o700, 0o600)
    file.chmod(0o666)
    assert entry().load() is None


def test_only_old_files_of_the_cache_are_removed(entry, place):
    for name in ("gone.eggcrate-cache", "notes.txt"):
        (place / name).touch()
        os.utime(place / name, (0, 0))
    entry().save([2])
    assert sorted(each.name[:4] for each in place.iterdir()) == ["note", "test"]


@pytest.mark.parametrize("variable", ["EGGCRATE_CACHE_DIR", "EGGCRATE_NO_CACHE"])
def test_a_cache_that_cannot_be_used_keeps_nothing(entry, tmp_path, monkeypatch, variable):
    monkeypatch.setenv(variable, str(tmp_path / "rules/a.egg/below"))
    entry().save([2])
    assert (entry().load(), entry().is_writable()) == (None, False)


def test_a_memo_grows_from_run_to_run(place, monkeypatch):
    monkeypatch.setattr("atexit.register", lambda save: None)
    for key in "ab":
        memo = Memo("test")
        memo.put(key, [key])
        memo.save()
    assert [*map(Memo("test").get, "abc")] == [["a"], ["b"], None]


def test_a_recalled_rule_runs_as_its_translation_does():
    def parts(rule):
        absences = [(a.table, a.cells, a.keys, a.node.offset) for a in rule.absences]
        return rule.facts, rule.actions, rule.reads, rule.writes, absences

    rules = [each for each in Library().rules if isinstance(each, built_in._Deferred)]
    for rule in rules[::7]:
        make, arguments = rule.__reduce__()
        translated, recalled = make(*arguments), make(*arguments)
        translated._translate()
        if known := translated._as_data():
            recalled._recall(*known)
            assert parts(recalled) == parts(translated)


@pytest.mark.parametrize("written", ["(mine o)", "(pure name)"])
def test_strata_that_are_taken_over_are_those_found_afresh(written):
    text = f"(relation mine (Op)) (rule ((op-name o name)) ({written}))"
    library = Library([Source("mine.egg", text)])
    fresh = Dependencies(library.rules)
    for rule in library.rules:
        assert library.stratum(rule) == fresh.stratum(rule)
        assert all(library.writers(t) == fresh.writers(t) for t in rule.footprint.reads)


def test_a_second_run_gives_the_same_and_parses_no_grammar(place):
    script = """if True:
        import sys
        from eggcrate._cli import main
        main(["opt", "--no-config", "--bufferize", "--insert-deallocs", "examples/in_place.mlir"])
        print(*sorted({"lark", "tomllib"} & sys.modules.keys()), file=sys.stderr)"""
    command = [sys.executable, "-c", script]
    first, second = (
        subprocess.run(command, cwd=ROOT, capture_output=True, text=True) for _ in "12"
    )
    assert first.stdout == second.stdout != ""
    assert (first.stderr, second.stderr) == ("lark tomllib\n", "\n")

"""Work that is shared among processes gives what one process gives."""

import multiprocessing
import os
import select
import subprocess
import sys
import time
from itertools import count, islice

import pytest
from support import ROOT, command

import eggcrate
from eggcrate._soundness import campaign
from eggcrate._workers import in_order

RULES = """(relation seen (Op))
(rule ((op-name o "x.a")) ((seen o)) :name "a")
(rule ((op-name o "x.b")) ((seen o)) :name "b")
(rule ((op-name o "x.c")) ((seen o)) :name "c")
"""


def test_results_keep_their_order_and_endless_work_can_be_left():
    results = in_order(abs, count(0, -1), 2)
    assert list(islice(results, 30)) == list(range(30))
    results.close()
    assert not multiprocessing.active_children()


def test_a_failure_does_not_wait_for_the_other_workers():
    with pytest.raises(ValueError, match="non-negative"):
        list(in_order(time.sleep, [-1, 3600], 2))


def test_a_killed_worker_is_an_error():
    with pytest.raises(ChildProcessError, match="--jobs 1"):
        list(in_order(os._exit, [1], 2))


def test_rules_count_as_fired_in_whichever_worker(tmp_path):
    (tmp_path / "x.egg").write_text(RULES)
    for name, fact in (("a", "(seen @here)"), ("b", "(not (seen @here))")):
        text = f'"x.{name}"() : () -> ()  // expected-fact: {fact}\n'
        (tmp_path / f"x.{name}.mlir").write_text(text)
    alone, shared = (command("test", tmp_path, "--jobs", jobs) for jobs in (1, 2))
    assert (shared.returncode, shared.stdout) == (1, alone.stdout)
    assert b"x.b.mlir:1" in shared.stdout
    assert b"the rule 'c' never fired" in shared.stdout
    assert b"2 of 3 rules fired" in shared.stdout


@pytest.mark.parametrize("total", [0, 40, 41, 81, 300, 841, 5000])
def test_the_batches_hold_each_program_once(total):
    batches = list(campaign._later_batches(total, 400))
    assert [number for batch in batches for number in batch] == list(range(40, total))
    assert all(len(batch) <= 400 for batch in batches)


@pytest.mark.slow
def test_a_counterexample_that_a_worker_finds_is_shrunk_and_blamed():
    options = eggcrate.Options(rules=[ROOT / "examples/unsound/slice.egg"])
    search = campaign.Campaign(options, campaign.Budget(0, None, 0), lambda tried: None)
    found = search._try_batches([range(5, 40)], jobs=2)
    assert (found.rule.name, found.rule.fired) == ("slice-stays-in-place", 1)
    assert len(found.program.splitlines()) < 12


def test_workers_end_when_their_parent_is_killed():
    script = """
import multiprocessing, time
from eggcrate._workers import worker_pool
with worker_pool(1) as pool:
    pool.submit(abs, 0).result()
    pool.submit(time.sleep, 60)
    print(flush=True)
    time.sleep(60)
"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as parent:
        parent.stdout.readline()
        parent.kill()
        # The worker shares the pipe, which ends only when it does.
        assert select.select([parent.stdout], [], [], 30)[0]
        assert parent.stdout.read() == b""


THREADS = """
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
import eggcrate
sys.setswitchinterval(1e-5)
jobs = [
    lambda: eggcrate.render(eggcrate.check(Path("examples/spaces.mlir"))),
    lambda: eggcrate.opt(Path("examples/algebra.mlir"), ["saturate"]).text,
    lambda: eggcrate.opt(Path("examples/in_place.mlir"), ["bufferize"]).text,
] * 3
with ThreadPoolExecutor(len(jobs)) as pool:
    together = list(pool.map(lambda job: job(), jobs))
assert together == [job() for job in jobs[:3]] * 3
assert "space-conflict" in together[0] and "shrui" in together[1] and "memref" in together[2]
"""


def test_the_first_calls_of_a_process_may_come_from_many_threads():
    subprocess.run([sys.executable, "-c", THREADS], cwd=ROOT, check=True)

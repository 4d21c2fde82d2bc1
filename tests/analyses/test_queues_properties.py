"""Holds the findings about queues against every execution of small random programs."""

from collections import defaultdict

from hypothesis import given
from hypothesis import strategies as st

import eggcrate

TYPES = {"q": "!gpu.queue", "m": "memref<4xf32>"}
MOST_TRIPS = 2


class Writer:
    """Writes a function, and keeps it as statements too. A name's letter tells its type."""

    def __init__(self, random):
        self.random = random
        self.lines = ["func.func @f(%c: i1, %i: index, %x: f32) {"]
        self.body = self.block([])
        self.text = "\n".join([*self.lines, "return", "}"])

    def emit(self, text):
        self.lines.append(text)
        return len(self.lines)

    def block(self, scope, depth=0):
        return [
            self.statement(scope, depth) for _ in range(self.random.randint(1, 2 if depth else 7))
        ]

    def pick(self, scope, letter):
        return self.random.choice([name for name in scope if name[1] == letter])

    def statement(self, scope, depth):
        letters = sorted({name[1] for name in scope})
        kinds = (
            ["create"]
            + ["destroy", "alloc", "alloc"] * bool(letters)
            + ["fill", "fill"] * ("m" in letters)
        )
        kind = self.random.choice(kinds + ["select", "if", "for"] * (bool(letters) and depth < 2))
        letter = {"create": "q", "alloc": "m"}.get(kind) or self.random.choice(letters)
        new, type = f"%{letter}{len(self.lines)}", TYPES[letter]
        if kind == "create":
            parts = [self.random.randint(0, 1)]
            line = self.emit(f'{new} = gpu.create_queue "gpu:{parts[0]}"')
        elif kind == "destroy":
            return kind, self.emit(f"gpu.destroy_queue {(q := self.pick(scope, 'q'))}"), None, q
        elif kind == "fill":
            q, m = self.pick(scope, "q"), self.pick(scope, "m")
            return kind, self.emit(f"gpu.memset {m}, %x queue {q} : memref<4xf32>, f32"), None, q, m
        elif kind == "alloc":
            parts = [self.pick(scope, "q")]
            line = self.emit(f"{new} = gpu.alloc () queue {parts[0]} : {type}")
        elif kind == "select":
            parts = [([], self.pick(scope, letter)) for _ in range(2)]
            line = self.emit(f"{new} = arith.select %c, {parts[0][1]}, {parts[1][1]} : {type}")
        elif kind == "if":
            line = self.emit(f"{new} = scf.if %c -> {type} {{")
            parts = [self.region(scope, depth, letter, end) for end in ("} else {", "}")]
        else:
            init, carried = self.pick(scope, letter), f"{new}_in"
            line = self.emit(
                f"{new} = scf.for %k{depth} = %i to %i step %i iter_args({carried} = {init}) -> {type} {{"
            )
            parts = [init, carried, self.region([*scope, carried], depth, letter, "}")]
        scope.append(new)
        return kind, line, new, *parts

    def region(self, outer, depth, letter, end):
        scope = list(outer)
        body, value = self.block(scope, depth + 1), self.pick(scope, letter)
        self.emit(f"scf.yield {value} : {TYPES[letter]}")
        self.emit(end)
        return body, value


class Executions:
    """A state is the values by name, and the device, line and liveness of each queue made."""

    def __init__(self, body):
        # For a line and a code, whether it went wrong each time that it ran.
        self.outcomes = defaultdict(set)
        self.is_complete = True
        for _, queues in self.run(body, [({}, ())]):
            for _, line, is_alive in queues:
                self.outcomes[line, "queue-leak"].add(is_alive)

    def run(self, body, states):
        for statement in body:
            states = [after for state in states for after in self.step(statement, *state)]
            if len(states) > 300:
                states, self.is_complete = states[:300], False
        return states

    def region(self, body, value, states, name):
        return [(names | {name: names[value]}, queues) for names, queues in self.run(body, states)]

    def step(self, statement, names, queues):
        kind, line, new, *parts = statement
        if kind == "create":
            return [(names | {new: len(queues)}, (*queues, (parts[0], line, True)))]
        if kind in ("select", "if"):
            return [state for arm in parts for state in self.region(*arm, [(names, queues)], new)]
        if kind == "for":
            init, carried, body = parts
            rounds = [[(names | {carried: names[init]}, queues)]]
            for _ in range(MOST_TRIPS):
                rounds.append(self.region(*body, rounds[-1], carried))
            return [state for states in rounds for state in self.region([], carried, states, new)]
        index = names[parts[0]]
        device, made, is_alive = queues[index]
        self.outcomes[line, "queue-destroyed"].add(not is_alive)
        if kind == "fill":
            self.outcomes[line, "device-mismatch"].add(names[parts[1]] != device)
        if kind == "destroy":
            queues = (*queues[:index], (device, made, False), *queues[index + 1 :])
        return [(names | {new: device}, queues)]


@given(st.randoms(use_true_random=False))
def test_findings_agree_with_executions(random):
    writer = Writer(random)
    executions = Executions(writer.body)
    found = {(d.line, d.code): d.severity for d in eggcrate.check(writer.text) if d.code != "leak"}
    for key, severity in found.items():
        if severity == "error":
            assert False not in executions.outcomes[key], (key, writer.text)
    # A join can hide a fault from the rules. Without joins, they are exact.
    if not any(word in writer.text for word in ("scf.", "select")):
        assert set(found) == {
            key for key, outcomes in executions.outcomes.items() if True in outcomes
        }

"""Lets rules be written in egglog's Python DSL. They are loaded as the text that it prints."""

import gc
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import fields, is_dataclass
from inspect import Parameter, Signature
from typing import Any

import egglog
from egglog import bindings

from eggcrate.backend.engine.language.sexpr import Node, RuleError, quoted, read_nodes
from eggcrate.backend.engine.language.symbols import BASE_SORTS, Namespace, Sort, plain_name
from eggcrate.frontend.caching import locked_cache
from eggcrate.frontend.diagnostics import suggestion
from eggcrate.frontend.source import Source

NAME = "<python>"
# Marks the names that stand for ours, whose declarations are left out.
_OURS, _ABSENT = "eggcrate/", "not/"
_SCHEDULING = ("run-schedule", "run", "ruleset", "unstable-combined-ruleset")


@locked_cache()
def _sort_class(name: str) -> Any:
    if name in BASE_SORTS:
        return {"bool": egglog.Bool}.get(name) or getattr(egglog, name)
    metaclass: Any = type(egglog.Expr)
    return metaclass(name, (egglog.Expr,), {"__module__": __name__}, egg_sort=_OURS + name)


def _identifier(name: str) -> str:
    return "".join(c if c.isalnum() else f"_{ord(c):x}_" for c in name)


@locked_cache()
def _callable(name: str, inputs: tuple[str, ...], output: str | None, kind: str) -> Any:
    identifier, sorts = f"{_identifier(name)}{len(inputs)}", [*map(_sort_class, inputs)]
    if output is None:
        return egglog.relation(identifier, *sorts, egg_fn=_OURS + name)

    def stub(*arguments: Any) -> None: ...

    shaped: Any = stub
    shaped.__name__ = shaped.__qualname__ = identifier
    columns = {f"column{n}": sort for n, sort in enumerate(sorts)}
    shaped.__signature__ = Signature(
        [Parameter(n, Parameter.POSITIONAL_OR_KEYWORD) for n in columns]
    )
    shaped.__annotations__ = columns | {"return": _sort_class(output)}
    merge: Any = {"merge": lambda old, new: old} if kind == "function" else {}
    declare: Any = egglog.function(egg_fn=_OURS + name, **merge)
    return declare(shaped)


class Tables:
    """The sorts and tables of rule files, as classes and functions of the DSL."""

    def __init__(self, namespace: Namespace) -> None:
        self._namespace = namespace

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        try:
            return self[name.replace("_", "-")]
        except KeyError as error:
            raise AttributeError(*error.args) from None

    def __getitem__(self, name: str) -> Any:
        if sort := self._namespace.find_sort(name):
            return _sort_class(plain_name(sort))
        if name in ("int", "float") and not self._namespace.find(name):
            return _callable(name, ("i64" if name == "int" else "f64",), "Expr", "constructor")
        return self._table(name, "")

    def absent(self, name: str) -> Callable[..., Any]:
        """Return a table as a fact that holds where it has no such row."""
        return self._table(name, _ABSENT)

    def operation(self, name: str, operands: int) -> Callable[..., Any]:
        """Return what makes the expressions of an operation, for rewrites."""
        if not re.fullmatch(r"[\w$]+\.[\w$.]+", name):
            raise ValueError(f"expected the name of an operation, with its dialect; got {name!r}")
        made: Callable[..., Any] = _callable(name, ("Expr",) * operands, "Expr", "constructor")
        return made

    def _table(self, name: str, prefix: str) -> Callable[..., Any]:
        table = self._namespace.find(name)
        if table is None:
            hint = suggestion(name, self._namespace.names_near(name))
            raise KeyError(f"unknown table '{name}'{hint}")
        output: Sort | None = None if prefix else table.output
        inputs = tuple(map(plain_name, table.inputs))
        made: Callable[..., Any] = _callable(
            prefix + name, inputs, output and plain_name(output), table.kind
        )
        return made


def program_text(items: Sequence[Any]) -> str:
    """Return rules, rewrites, rulesets and facts as the text of a rule file."""
    text = problem = ""
    try:
        text = _text(items)
    except bindings.EggSmolError as error:
        problem = error.context.splitlines()[-1].strip().replace(_OURS, "")
    gc.collect()  # The DSL's e-graph must be freed by the thread that made it.
    if problem:
        raise RuleError(Source(NAME, ""), 0, f"egglog: {problem}")
    return text


def _text(items: Sequence[Any]) -> str:
    kinds = egglog.Schedule | egglog.RewriteOrRule | egglog.Action | egglog.BaseExpr
    for item in items:  # Before there is an e-graph, which a traceback would keep alive.
        if not isinstance(item, kinds):
            raise TypeError(f"a rule is a path, or made with egglog's DSL; got {item!r}")
    graph = egglog.EGraph(save_egglog_string=True)
    for item in items:
        if isinstance(item, egglog.Schedule):
            graph.run(item * 0)
        elif isinstance(item, egglog.RewriteOrRule):
            graph.register(item)
    for item in items:
        if not isinstance(item, egglog.Schedule | egglog.RewriteOrRule):
            graph.register(item)
    source = Source("", _with_escapes(graph.as_egglog_string, items))
    shared: dict[str, str] = {}
    lines = []
    for node in read_nodes(source):
        if node.head == "let":  # It names a fact, or a term that several facts share.
            shared[node.items[1].text] = "".join(_spelled(node.items[2], shared))
            lines.append(shared[node.items[1].text])
        elif not _is_implied(node):
            lines.append("".join(_spelled(node, shared)))
    # The DSL numbers the rules that have no name.
    return "".join(re.sub(r' :name "\d+"\)$', ")", line) + "\n" for line in lines)


def _with_escapes(text: str, items: Sequence[Any]) -> str:
    """egglog prints a string's quotes and backslashes as they are."""
    strings, pending = set(), list(items)
    while pending:
        item = pending.pop()
        if isinstance(item, str):
            strings.add(item)
        elif isinstance(item, tuple | list):
            pending += item
        elif isinstance(item, egglog.BaseExpr):
            pending.append(getattr(item, "__egg_typed_expr__", None))
        elif is_dataclass(item):
            held = (f.name for f in fields(item) if "decls" not in f.name)
            pending += (getattr(item, name, None) for name in held)
    spellings = {f'"{each}"': quoted(each) for each in strings if '"' in each or "\\" in each}
    if not spellings:
        return text
    choices = "|".join(map(re.escape, sorted(spellings, key=len, reverse=True)))
    return re.sub(f"(?<=[ (])(?:{choices})(?=[\\s)])", lambda match: spellings[match[0]], text)


def _is_implied(node: Node) -> bool:
    is_declaration = node.head in ("sort", "relation", "function", "constructor")
    return node.head in _SCHEDULING or (is_declaration and node.items[1].text.startswith(_OURS))


def _spelled(node: Node, shared: dict[str, str]) -> Iterator[str]:
    if node.text:
        yield shared.get(node.text) or node.text.removeprefix(_OURS).removeprefix(_ABSENT)
        return
    is_absence = node.head.startswith(_OURS + _ABSENT)
    yield "(not (" if is_absence else "("
    for index, item in enumerate(node.items):
        yield " " * bool(index)
        # The DSL puts another underscore before each variable's name.
        yield from "_" if is_absence and item.text.startswith("__") else _spelled(item, shared)
    yield "))" if is_absence else ")"

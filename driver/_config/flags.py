"""The flags that name passes and options. The commands share them with `// flags:` comments."""

import argparse
import os
from collections.abc import Sequence
from functools import partial
from typing import Any

from eggcrate._config.memory_limits import limits_of, parse_limit
from eggcrate._config.options import GPU_ALLOCS, LLVM_VERSIONS, Options
from eggcrate._config.severities import Level
from eggcrate.backend.passes import REGISTRY

_SWITCHES: dict[str, tuple[Level, str]] = {
    "--disable": ("off", "do not report these"),
    "--enable": ("on", "report these as usual, whatever the configuration says"),
    "--deny": ("error", "report these as errors"),
}
_PLAIN_OPTIONS = (
    "split_input_file",
    "must_infer_memory_space",
    "default_memory_space",
    "use_encoding_for_memory_space",
    "gpu_allocs",
    "llvm_version",
    "remarks",
    "baseline",
)


def parse_test_flags(words: Sequence[str]) -> argparse.Namespace:
    """Read the flags that a test states in a comment. Raises `ArgumentError` or `ValueError`."""
    parser = argparse.ArgumentParser(allow_abbrev=False, add_help=False, exit_on_error=False)
    add_passes(parser)
    add_switches(parser)
    add_shared_options(parser)
    parser.add_argument("--remarks", action="store_true")
    flags, unknown = parser.parse_known_args(with_two_dashes(words, parser))
    if unknown:
        raise ValueError(f"'{unknown[0]}' is neither a pass nor a shared option")
    return flags


def with_two_dashes(words: Sequence[str], parser: argparse.ArgumentParser) -> list[str]:
    """LLVM's tools take `-flag` for `--flag`, and RUN lines often have it so."""
    known = parser._option_string_actions
    last = words.index("--") if "--" in words else len(words)
    flags = (f"-{word}" if f"-{word}".partition("=")[0] in known else word for word in words[:last])
    return [*flags, *words[last:]]


def stated_options(flags: argparse.Namespace) -> dict[str, Any]:
    """Return the fields of `Options` that the flags set, but for files. Raises `ValueError`."""
    stated = {name: vars(flags).get(name) for name in _PLAIN_OPTIONS}
    numbers: dict[str, int] = {}
    for description, number in vars(flags).get("device_number", ()):
        if numbers.setdefault(description, number) != number:
            raise ValueError(f"--device-number gives '{description}' two numbers")
    stated["device_numbers"] = numbers or None
    stated["memory_limits"] = limits_of(vars(flags).get("memory_limit", ())) or None
    stated["codes"] = dict(vars(flags).get("codes", ())) or None
    return {name: value for name, value in stated.items() if value not in (None, False)}


def as_flags(options: Options) -> list[str]:
    """Return the flags with which `why` sees the same facts."""
    named = {"--rules": options.rules, "--dialect": options.dialects}
    flags = [
        f"{flag}={os.path.relpath(path)}"
        for flag, paths in named.items()
        for path in paths
        if isinstance(path, str | os.PathLike)
    ]
    for name in ("split_input_file", "must_infer_memory_space", "use_encoding_for_memory_space"):
        flags += [f"--{name.replace('_', '-')}"] * getattr(options, name)
    flags += [f"--memory-limit={space}={n}" for space, n in options.memory_limits.items()]
    space = options.default_memory_space
    return flags + [f"--default-memory-space={space}"] * (space is not None)


def add_passes(parser: argparse.ArgumentParser) -> None:
    passes = parser.add_argument_group("passes (run in the order given)")
    for name, each in REGISTRY.items():
        passes.add_argument(
            f"--{name}", dest="passes", action="append_const", const=name, help=each.help
        )
    group = parser.add_argument_group("options of passes")
    group.add_argument(
        "--device-number",
        action="append",
        type=_device_number,
        default=[],
        metavar="DESC=N",
        help="for --lower-queues, queues with this desc are on device N; repeatable",
    )
    group.add_argument(
        "--llvm-version",
        type=int,
        choices=LLVM_VERSIONS,
        help=f"write what passes add in this release's syntax (default: {LLVM_VERSIONS[-1]})",
    )
    group.add_argument(
        "--gpu-allocs",
        choices=GPU_ALLOCS,
        help="what --insert-gpu-allocs gives kernels (default: copy)",
    )


def _switch(level: Level, text: str) -> list[tuple[str, Level]]:
    return [(code, level) for code in text.replace(",", " ").split()]


def add_switches(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("codes (repeatable; the last flag wins)")
    for flag, (level, effect) in _SWITCHES.items():
        group.add_argument(
            flag,
            dest="codes",
            action="extend",
            type=partial(_switch, level),
            default=[],
            metavar="CODE,...",
            help=effect,
        )


def add_shared_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("shared options")
    group.add_argument(
        "--rules",
        action="append",
        default=[],
        metavar="PATH",
        help="load a rule file, or a folder of them such as a module; repeatable",
    )
    group.add_argument(
        "--dialect",
        action="append",
        default=[],
        metavar="FILE",
        help="load a dialect file; repeatable",
    )
    project = group.add_mutually_exclusive_group()
    project.add_argument("--config", metavar="FILE", help="use this, not the nearest eggcrate.toml")
    project.add_argument("--no-config", action="store_true", help="look for no configuration")
    group.add_argument(
        "--split-input-file", action="store_true", help="read the parts between '// -----' apart"
    )
    group.add_argument(
        "--allow-unregistered-dialect", action="store_true", help="no effect: all dialects are read"
    )
    default = group.add_mutually_exclusive_group()
    default.add_argument(
        "--must-infer-memory-space", action="store_true", help="have no default memory space"
    )
    default.add_argument(
        "--default-memory-space", metavar="X", help="the space of what nothing places (default: 0)"
    )
    group.add_argument(
        "--use-encoding-for-memory-space",
        action="store_true",
        help="take a tensor's encoding as its space",
    )
    group.add_argument(
        "--memory-limit",
        action="append",
        type=_memory_limit,
        default=[],
        metavar="SPACE=BYTES",
        help="the bytes that a space holds, such as 1=48KiB; repeatable",
    )
    group.add_argument("--timing", action="store_true", help="show the phases and costliest rules")
    group.add_argument(
        "--color", choices=["auto", "always", "never"], default="auto", help="default: auto"
    )


def _memory_limit(text: str) -> tuple[str, int]:
    try:
        return parse_limit(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def _device_number(text: str) -> tuple[str, int]:
    description, is_split, number = text.rpartition("=")
    if not (is_split and number.isdecimal()):
        raise argparse.ArgumentTypeError("expected a description and its number, such as npu=2")
    return description, int(number)

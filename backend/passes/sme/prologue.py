"""The values that new code needs again and again. Each is made once, as its routine begins."""

from collections.abc import Hashable
from typing import NamedTuple

from eggcrate.frontend.rewriter import Builder, Name

_SHORTEST_VECTOR = 128


class Tile(NamedTuple):
    number: int
    element: str
    bits: int

    @property
    def lanes(self) -> int:
        """How many elements a slice has, and how many slices there are, when vscale is 1."""
        return _SHORTEST_VECTOR // self.bits

    @property
    def slice_type(self) -> str:
        return f"vector<[{self.lanes}]x{self.element}>"

    @property
    def slot_type(self) -> str:
        return f"memref<?x?x{self.element}>"


def predicate_type(lanes: int) -> str:
    return f"vector<[{lanes}]xi1>"


class Prologue:
    def __init__(self, code: Builder) -> None:
        self._code = code
        self._made: dict[Hashable, Name] = {}

    def _once(self, hint: str, of: str, text: str, owner: Hashable = None) -> Name:
        if (text, owner) not in self._made:
            self._made[text, owner] = self._code.value(hint, of, text)
        return self._made[text, owner]

    def index(self, number: int) -> Name:
        return self._once(f"c{number}", "index", f"arith.constant {number} : index")

    def scaled(self, lanes: int) -> Name:
        vscale = self._once("vscale", "index", "vector.vscale")
        return self._once("side", "index", f"arith.muli {vscale}, {self.index(lanes)} : index")

    def predicate(self, lanes: int, is_on: bool = True) -> Name:
        of, word = predicate_type(lanes), "true" if is_on else "false"
        return self._once("all" if is_on else "none", of, f"arith.constant dense<{word}> : {of}")

    def zeros(self, tile: Tile) -> Name:
        zero, of = "0" if tile.element.startswith("i") else "0.0", tile.slice_type
        return self._once("zeros", of, f"arith.constant dense<{zero}> : {of}")

    def hidden_zero(self) -> Name:
        """A zero that no optimiser sees through: llc 22 miscompiles a constant slice index."""
        zero = self._once("c0_i32", "i32", "arith.constant 0 : i32")
        text = f'"llvm.inline_asm"({zero}) <{{asm_string = "", constraints = "=r,0"}}>'
        return self._once("hidden_zero", "i32", f"{text} : (i32) -> i32")

    def slot(self, owner: Hashable, tile: Tile) -> Name:
        """Return stack memory for a tile of this type. Each owner has its own."""
        side, of = self.scaled(tile.lanes), tile.slot_type
        return self._once("slot", of, f"memref.alloca({side}, {side}) : {of}", owner)

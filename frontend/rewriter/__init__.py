"""The one way in which passes edit a program. The program, and its facts, stay as they are.

A `Rewriter` collects edits, and `text_of` gives the source that results. What was left alone keeps
its bytes, and new operations get the debug location of the one beside them.

    rewriter = Rewriter(program)
    builder = Builder(rewriter, rewriter.before(operation))
    twice = builder.value("twice", "i32", f"arith.addi {rewriter.name(value)}, {one} : i32")
    rewriter.set_operand(operation, 0, twice)
    source = text_of(rewriter)

Edits are made on mutable stand-ins: a `Node` for an operation, a `Body` for a block and a `Name`
for a value. A name in an f-string is a use of that value, whatever it is spelled like in the end.

- Insertion points: `before`, `after` and `replace`. A `Builder` appends operations to one, from
  their text (`emit`, `value`) or by their format (`create`).
- Operations: `insert`, `erase`, `rename`, `set_attribute`, `set_operands`, `set_function_type`.
- Values: `set_type`, `replace_uses` and `replace_definition`.
- Restructuring: `node` and `body` give lists to change freely. See also `move`, `clone` and
  `split_edge`. `to_replace` gives a node that is only to be replaced, which is cheaper.

There are two writers. emit.py walks each edited function, and can print any change. If nothing is
restructured and each new name has a scope (see `Rewriter.fresh`), splicer.py visits only the edited
operations, which is much quicker. It puts new operations below the comments of the next one, and
not above them. Both ask header.py what changes in the text of one operation.
"""

from eggcrate.frontend.rewriter.builder import Builder
from eggcrate.frontend.rewriter.emit import text_of
from eggcrate.frontend.rewriter.header import CannotPrint
from eggcrate.frontend.rewriter.nodes import (
    REGION,
    Body,
    InsertPoint,
    Name,
    Node,
    is_closed,
    operand_lists,
    type_of,
    types_of,
    walk,
)
from eggcrate.frontend.rewriter.respelling import respell_spaces, respell_type
from eggcrate.frontend.rewriter.rewriter import Rewriter

__all__ = [
    "REGION",
    "Body",
    "Builder",
    "CannotPrint",
    "InsertPoint",
    "Name",
    "Node",
    "Rewriter",
    "is_closed",
    "operand_lists",
    "respell_spaces",
    "respell_type",
    "text_of",
    "type_of",
    "types_of",
    "walk",
]

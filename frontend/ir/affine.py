"""The results of an affine map that are a number, or a multiple of one input plus a number."""

import re
from collections.abc import Iterator

_MAP = re.compile(r"affine_map<\(([^()]*)\)(?:\[([^\]]*)\])?->\((.*)\)>")
_DIGITS = "[0-9]{1,18}"
_NUMBER = re.compile(f"-?{_DIGITS}")
_TERM = re.compile(rf"(?:({_DIGITS})\*)?([^\W\d][\w$.]*)(?:\*({_DIGITS}))?([+-]{_DIGITS})?")


def linear_results(text: str) -> Iterator[tuple[int, int, int, int]]:
    """Yield the index of each, that of its input or -1, the scale and the number."""
    if not text.startswith("affine_map") or not (found := _MAP.fullmatch(text.replace(" ", ""))):
        return
    inputs = re.findall("[^,]+", f"{found[1]},{found[2] or ''}")
    for index, result in enumerate(found[3].split(",")):
        if _NUMBER.fullmatch(result):
            yield index, -1, 0, int(result)
        elif (term := _TERM.fullmatch(result)) and term[2] in inputs and not (term[1] and term[3]):
            yield index, inputs.index(term[2]), int(term[1] or term[3] or 1), int(term[4] or 0)

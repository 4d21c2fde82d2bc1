"""What the parser of affine maps and strided layouts makes of them."""

import pytest

from eggcrate.frontend.ir.affine import Strides, linear_results, parse_layout, parse_map


@pytest.mark.parametrize(
    ("result", "row"),
    [
        ("-3", (-1, 0, -3)),
        ("j", (1, 1, 0)),
        ("2 * (n + 1) - 5", (2, 2, -3)),
        ("i + i + j - j", (0, 2, 0)),
        ("i - i", (-1, 0, 0)),
        ("i + j", None),
        ("-i", None),
        ("i * n", None),
        ("i mod 2", None),
        ("modulus", None),
        ("i * 999999999999 * 999999999999", None),
    ],
)
def test_linear_results(result, row):
    found = [*linear_results(f"affine_map<(i, j)[n] -> ({result})>")]
    assert [each[1:] for each in found] == [row] * bool(row)


def test_the_inputs_that_a_map_picks():
    assert parse_map("affine_map<(a, b) -> (b, 0, a + 1, a)>").picks() == [1, None, None, 0]


@pytest.mark.parametrize(
    ("result", "strides"),
    [
        ("d0 * s1 + s0 + d1", Strides(None, (None, 1))),
        ("(d0 + 1) * 8 - d1", Strides(8, (8, -1))),
        ("d1", Strides(0, (0, 1))),
        ("d0 * d1", None),
        ("d0 floordiv 2", None),
        ("d0, d1", None),
    ],
)
def test_the_strides_of_a_map(result, strides):
    assert parse_map(f"affine_map<(d0, d1)[s0, s1] -> ({result})>").strides() == strides


def test_strided_layouts():
    assert parse_layout("strided<[?, -2, 0x10], offset : ?>") == Strides(None, (None, -2, 16))
    assert parse_layout("strided<[]>") == Strides(0, ())


@pytest.mark.parametrize("text", ["affine_map<(d0) -> (d0 +)>", "strided<[x]>", "#npu.tiled<4>"])
def test_anything_else_is_no_layout(text):
    assert parse_layout(text) is None


def test_deep_nesting_needs_no_recursion():
    text = f"affine_map<(i) -> ({'(' * 3000}i{')' * 3000})>"
    assert parse_map(text).picks() == [0]

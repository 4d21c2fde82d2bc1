import pytest

import eggcrate
from eggcrate._config.memory_limits import parse_limit


@pytest.mark.parametrize(
    ("flag", "limit"),
    [
        ("1=4096", ("1", 4096)),
        ("1 : i32=1.5KiB", ("1", 1536)),
        ("2=3 MB", ("2", 3_000_000)),
        ("#npu.bank<id = 2>=1_024", ("#npu.bank<id = 2>", 1024)),
    ],
)
def test_a_flag_is_read_in_normal_form(flag, limit):
    assert parse_limit(flag) == limit


@pytest.mark.parametrize(
    ("flag", "message"),
    [
        ("4096", "expected a space and its bytes"),
        ("#npu.bank<id = 2>", "expected a space and its bytes"),
        ("1=-4", "a number of bytes"),
        ("1=48K", "write 48KiB or 48KB"),
        ("1=0.5", "a whole number"),
        ("<=4", "a memory space is an attribute"),
    ],
)
def test_a_bad_flag_says_why(flag, message):
    with pytest.raises(ValueError, match=message):
        parse_limit(flag)


def test_two_spellings_of_a_space_must_agree():
    with pytest.raises(ValueError, match="two limits"):
        eggcrate.Options(memory_limits={1: 8, "1 : i32": 16})


def test_options_override_the_configuration_space_by_space(tmp_path):
    (tmp_path / "eggcrate.toml").write_text('[memory-limit]\n1 = "1KiB"\n2 = 64\n')
    options = eggcrate.Options(memory_limits={2: 32}).with_project(tmp_path)
    assert options.memory_limits == {"1": 1024, "2": 32}


def test_a_bad_limit_in_the_configuration_has_its_line(tmp_path):
    (tmp_path / "eggcrate.toml").write_text("[memory-limit]\n1 = 8\n2 = true\n")
    with pytest.raises(eggcrate.InputError, match=r"toml:3:1: error: a limit is a number"):
        eggcrate.Options().with_project(tmp_path)


def test_the_end_of_a_long_chain_of_tensors_is_sent_back_once():
    links = 200
    lines = [
        "func.func @f(%x: f32, %i: index) -> tensor<4xf32> {",
        "%t0 = bufferization.alloc_tensor() {memory_space = 3} : tensor<4xf32>",
        *(f"%t{n + 1} = tensor.insert %x into %t{n}[%i] : tensor<4xf32>" for n in range(links)),
        f"return %t{links} : tensor<4xf32> }}",
    ]
    with eggcrate.timing() as timing:
        found = eggcrate.check("\n".join(lines), eggcrate.Options(memory_limits={3: 8}))
    assert [each.code for each in found] == ["memory-budget"]
    assert max(each.matches for each in timing.costliest()) < 10 * links

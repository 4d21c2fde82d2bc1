# A lit suite whose tests run eggcrate. It needs eggcrate and LLVM's FileCheck on PATH.
# ruff: noqa: F821
import os
import shutil
import tempfile

import lit.formats

config.name = "eggcrate-example"
config.test_format = lit.formats.ShTest()
config.suffixes = [".mlir"]
config.test_source_root = os.path.dirname(__file__)
config.test_exec_root = lit_config.params.get("output") or tempfile.mkdtemp(prefix="lit-")

# Debian's FileCheck has its release in its name.
names = ["FileCheck", *(f"FileCheck-{release}" for release in range(30, 14, -1))]
file_check = next(filter(shutil.which, names), None) or lit_config.fatal("FileCheck is not on PATH")
config.substitutions.append((r"\bFileCheck\b", file_check))

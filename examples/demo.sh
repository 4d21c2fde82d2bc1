#!/bin/sh
# Shows a rule, a query and a test of soundness, and then the built-in rules.
# `make demo` calls this with eggcrate on PATH.
set -eu
cd "$(dirname "$0")/.."

show() {
  printf '\n== %s\n$ %s\n' "$1" "$2"
  status=0
  sh -c "$2" 2>&1 || status=$?
  if [ "$status" -ne "$3" ]; then
    echo "demo: expected the exit status $3, got $status" >&2
    exit 1
  fi
}

rules=examples/unsound/even.egg
program=examples/unsound/even.mlir

show "1. Write a rule: these find even integers, and one of them is wrong" "cat $rules" 0
show "2. Query a fact" "eggcrate query $program even --rules $rules" 0
show "Ask why it holds" "eggcrate why $program even %half --rules $rules" 0
show "3. Test its soundness" "eggcrate soundness --rules $rules" 1

show "Built in: a memory-space conflict, explained" "eggcrate check examples/spaces.mlir" 1
show "Tensors to memrefs, with frees" "eggcrate opt examples/in_place.mlir --bufferize --insert-deallocs" 0
show "GPU queues, propagated" "eggcrate opt examples/queues.mlir --propagate-queues" 0
show "SME virtual tiles, coloured with a spill" "eggcrate opt examples/tiles.mlir --assign-tile-ids" 0
show "Cheaper arithmetic, by equality saturation" "eggcrate opt examples/algebra.mlir --saturate" 0

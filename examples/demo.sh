#!/bin/sh
# Runs the main job on the examples. `make demo` calls this with eggcrate on PATH.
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

show "A memory-space conflict, explained" "eggcrate check examples/spaces.mlir" 1
show "What is known in spite of it" "eggcrate query examples/spaces.mlir space" 0
show "Why %scratch is in space 3" "eggcrate why examples/spaces.mlir space %scratch" 0
show "Cheaper arithmetic, by equality saturation" "eggcrate opt examples/algebra.mlir --saturate" 0
show "Queues, propagated" "eggcrate opt examples/queues.mlir --propagate-queues" 0
show "SME virtual tiles, coloured with a spill" "eggcrate opt examples/tiles.mlir --assign-tile-ids" 0
show "A race between the host and a copy" "eggcrate check examples/race.mlir" 1
show "Tensors to memrefs, with frees" "eggcrate opt examples/in_place.mlir --bufferize --insert-deallocs" 0
show "More sums than tiles" "eggcrate opt examples/crowded.mlir --allocate-tiles" 0

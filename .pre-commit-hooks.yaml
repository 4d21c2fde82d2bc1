- id: eggcrate
  name: eggcrate check
  description: Reports conflicts and faults of memory spaces, queues and buffers in MLIR.
  language: python
  entry: eggcrate check --split-input-file --force-exclude
  files: \.mlir$
  # It uses every core by itself.
  require_serial: true

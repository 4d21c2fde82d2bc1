"""`eggcrate test`: compares what happens with the comments of annotated MLIR."""

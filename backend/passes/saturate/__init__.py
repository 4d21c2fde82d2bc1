"""--saturate: pure operations into an e-graph, and the cheapest equal program back out."""

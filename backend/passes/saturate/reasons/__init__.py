"""What --saturate has done and why: remarks, questions about its e-graph, and missed rules."""

"""What the commands and their Python functions do unless they are told otherwise."""

USUAL_INPUTS = 100
USUAL_PROGRAMS = 300
USUAL_SOLVER_WORK = 20_000_000
USUAL_STEPS = 10_000_000
GRAPHS = ("interference", "egraph")

"""The language server.

`server.py` speaks the protocol. All work with programs and rules is done in the process of
`worker.py`, which can be ended when a rule does not stop.
"""

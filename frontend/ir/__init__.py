"""The program as it was read, with its types, symbols and control flow."""

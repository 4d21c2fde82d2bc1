"""The second opinion: an interpreter and program generators that know nothing of the rules."""

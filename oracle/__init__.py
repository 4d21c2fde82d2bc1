"""An interpreter and program generators that know nothing of the rules, and so can test them."""

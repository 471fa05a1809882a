"""The 2600 game's evaluation: a small network, learnt by self-play with `wakka train`."""

"""The evaluation: a small network with a head for each cause, learnt by self-play with `wakka train`."""

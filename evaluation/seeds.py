"""Which seeds are for what. The ranges are apart, so that no score is judged on the games that chose its agent."""

FIRST_REPORTED_SEED = 0  # the standard protocol's 30 games
REPORTED_GAMES = 30

FIRST_TUNING_SEED = 1000  # searches, experiments and datasets
MAX_SEARCH_SEED = 10**9  # the most that a search's --seed may add to that

# A parameter file need not say which seeds chose it, so comparisons start beyond the reach of any search.
FIRST_COMPARISON_SEED = 2_000_000_000

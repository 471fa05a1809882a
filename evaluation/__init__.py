"""Many games: playing them on cores or a cluster, their statistics and tables, and what is kept of them."""

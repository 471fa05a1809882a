"""Parameter search, on local cores or a cluster."""

from .journal import Trial
from .methods import climbs
from .search import Search, best_of, run_search
from .space import Range

__all__ = ["Range", "Search", "Trial", "best_of", "climbs", "run_search"]

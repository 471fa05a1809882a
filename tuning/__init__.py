"""Parameter search, on local cores or a cluster."""

from .journal import Trial, best_of
from .methods import climbs
from .run import run_search
from .search import Search
from .space import Range

__all__ = ["Range", "Search", "Trial", "best_of", "climbs", "run_search"]

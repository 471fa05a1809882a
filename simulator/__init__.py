"""The games' rules, with no input or output, and the forward model that users call."""

from .forward import Rollouts, rollouts, step

__all__ = ["Rollouts", "rollouts", "step"]

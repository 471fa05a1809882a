"""Pure rules, with no input or output."""

from .forward import Rollouts, rollouts, step

__all__ = ["Rollouts", "rollouts", "step"]

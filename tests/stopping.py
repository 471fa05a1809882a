"""An agent that presses Ctrl-C itself, so that a test can stop a command at an exact point."""

import signal

from wakka.agents import Direction


class Stopping:
    decisions_left = 0

    def decide(self, state):
        Stopping.decisions_left -= 1
        if Stopping.decisions_left == 0:
            signal.raise_signal(signal.SIGINT)
        return Direction.LEFT


def stopping_agent(after_decisions):
    """The options that choose it."""
    Stopping.decisions_left = after_decisions
    return "--agent", "stopping:Stopping"

"""`python -m lab`, as a program of commands like `wakka`."""

from wakka.cli.app import CommandLine

LAB = CommandLine(
    name="python -m lab",
    help="Measures wakka itself.",
    package="lab.commands",
    groups={
        "Perception": ("accuracy", "pictures"),
        "Real time": ("keys",),
        "Tuning": ("transfer", "scaling"),
        "Reviews": ("escapes", "planted"),
    },
)

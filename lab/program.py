"""`python -m lab`, as a program of commands like `wakka`."""

from wakka.cli.app import CommandLine

LAB = CommandLine(
    name="python -m lab",
    help="Measures wakka itself.",
    package="lab.commands",
    groups={
        "Perception": ("accuracy.accuracy", "pictures.pictures"),
        "Real time": ("keys.keys",),
        "Tuning": ("transfer.transfer", "scaling.scaling"),
        "Reviews": ("escapes.escapes", "planted.planted"),
    },
)

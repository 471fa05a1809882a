from wakka.cli.app import main

from .program import LAB

main(LAB)

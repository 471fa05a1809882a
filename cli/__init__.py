"""The command line: each command's options, and how its result is printed."""

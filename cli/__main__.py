import sys

if not sys.flags.safe_path:
    del sys.path[0]  # python -m puts the current folder there, where a random.py would be taken for Python's own

from .app import main

main()

"""Ends with a message unless ale-py has a wheel for this Python. Old Pythons must be able to run it."""

import platform
import sys

WHEELS = {("Linux", "x86_64"), ("Linux", "aarch64"), ("Darwin", "arm64"), ("Windows", "AMD64")}

if not (3, 11) <= sys.version_info[:2] <= (3, 14):
    sys.exit("wakka needs Python 3.11 to 3.14: try make PYTHON=python3.11")
if (platform.system(), platform.machine()) not in WHEELS:
    sys.exit("ale-py has no wheel for this machine. wakka needs 64-bit Linux, x64 Windows or a Mac with Apple silicon.")

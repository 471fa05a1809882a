"""Games in an emulator's window, in real time."""

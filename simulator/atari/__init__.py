"""The Atari 2600 game's rules, as measured on the ROM. docs/internals/atari-rules.md gives them in prose."""

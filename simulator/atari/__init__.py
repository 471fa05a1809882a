"""The Atari 2600 game's rules, as measured on the ROM. docs/rules.md gives them in prose."""

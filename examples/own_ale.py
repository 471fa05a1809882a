"""Let wakka play on your own ALEInterface."""

from ale_py import ALEInterface, roms

from wakka.play import Player

ale = ALEInterface()
ale.setInt("random_seed", 1000)
ale.loadROM(roms.get_rom_path("ms_pacman"))
player = Player(agent="influence", source="ram")

points = 0
while not ale.game_over() and ale.getEpisodeFrameNumber() < 3000:
    points += ale.act(player.act(ale.getRAM()))
print(points)

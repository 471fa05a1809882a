-- Keeps the arcade's memory in the file "ram", frame by frame. bridge/mame.py reads it.

if wakka then return end -- MAME runs the script again whenever the board resets
wakka = { frame = 0 }

local memory = manager.machine.devices[":maincpu"].spaces["program"]
local file = assert(io.open("ram", "wb"))

-- As in mame.lua.
wakka.hook = (emu.register_frame_done or emu.add_machine_frame_notifier)(function()
    wakka.frame = wakka.frame + 1
    file:seek("set")
    file:write(memory:read_range(0x4000, 0x4fff, 8), string.pack("<i8", wakka.frame))
    file:flush()
end)

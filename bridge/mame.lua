-- Holds MAME at the end of each frame until wakka sends a line. bridge/mame.py is the other end.
-- Bytes go through a file, since Windows would alter them on standard output.

if wakka then return end -- MAME runs the script again whenever the board resets
wakka = { held = {} }

local machine = manager.machine
local memory = machine.devices[":maincpu"].spaces["program"]
local first, last = tonumber(os.getenv("WAKKA_FIRST")), tonumber(os.getenv("WAKKA_LAST"))
local file = assert(io.open("answer", "wb"))

local function answer(bytes, width)
    file:seek("set")
    file:write(bytes)
    file:flush()
    io.stdout:write("\nwakka ", #bytes, " ", width, "\n")
    io.stdout:flush()
end

-- `line` lists the inputs to hold, as in ":IN0=P1 Left;:IN0=Coin 1;". All others are let go.
local function hold(line)
    for _, field in ipairs(wakka.held) do field:set_value(0) end
    wakka.held = {}
    for port, name in line:gmatch("([^=;]+)=([^;]+);") do
        local field = machine.ioport.ports[port].fields[name]
        field:set_value(1)
        table.insert(wakka.held, field)
    end
end

local function serve()
    answer(memory:read_range(first, last, 8), 0)
    for line in io.stdin:lines() do
        if line ~= "picture" then return hold(line) end
        answer(machine.video:snapshot_pixels(), (machine.video:snapshot_size()))
    end
    os.exit(0) -- wakka has gone. machine:exit() sometimes crashes
end

local function on_frame()
    local ok, fault = pcall(serve) -- MAME would only print an error, and run on
    if not ok then
        print(fault)
        os.exit(1)
    end
end

print("wakka-version " .. emu.app_version())
-- The older hook is deprecated, but the newer comes after MAME has read its inputs, which makes them a frame late.
-- The newer also lasts only while its subscription is kept.
wakka.hook = (emu.register_frame_done or emu.add_machine_frame_notifier)(on_frame)

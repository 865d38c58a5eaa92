-- A benchmark: plays a new school at 60 Hz, and times each part of a frame by the wall clock.
-- From bindings/lua, run `love tests/frame_time [SECONDS [PICTURE.png]]`. The picture is of the last frame.
local game = require("pond.game")
local School = require("pond.school")

local FRAMES, now = 60 * math.ceil(tonumber(arg[2]) or 40), love.timer.getTime
local times = { learn = {}, update = {}, draw = {}, frame = {} }

local function timed(name, body)
    return function(...)
        local start = now()
        body(...)
        table.insert(times[name], 1000 * (now() - start))
    end
end

local function report(name)
    local sorted = times[name]
    table.sort(sorted)
    print(("%-6s median %5.2f ms, 99%% %5.2f ms, slowest %5.2f ms"):format(name, sorted[FRAMES / 2],
        sorted[math.ceil(0.99 * FRAMES)], sorted[FRAMES]))
end

School.learn = timed("learn", School.learn)
local update = timed("update", game.update)

local function paint()
    love.graphics.origin()
    love.graphics.clear(love.graphics.getBackgroundColor())
    game.draw()
end

local draw = timed("draw", function()
    paint()
    love.graphics.present()
end)
local frame = timed("frame", function()
    love.event.pump()
    update(1 / 60)
    draw()
end)

game.SAVE = "none"
game.load()
local start = now()
for count = 1, FRAMES do
    frame()
    love.timer.sleep(math.max(0, start + count / 60 - now()))
end
print(("%.1f frames a second on %s"):format(FRAMES / (now() - start), select(4, love.graphics.getRendererInfo())))
for _, name in ipairs({ "learn", "update", "draw", "frame" }) do report(name) end
print(game.school.agent:metric("dropped_steps") .. " steps dropped")

if arg[3] then
    local canvas, file = love.graphics.newCanvas(), assert(io.open(arg[3], "wb"))
    canvas:renderTo(paint)
    assert(file:write(canvas:newImageData():encode("png"):getString()))
    assert(file:close())
end
os.exit(0)

-- Plays the game in LÖVE through its callbacks, frame by frame, with no clock.
function love.errorhandler(message) -- LÖVE's own would wait for a key
    print(debug.traceback(message))
    os.exit(1)
end

local game = require("pond.game")
local rlcore = require("rlcore")
local suite = require("tests.suite")
local World = require("pond.world")
local test, holds = suite.test, suite.holds

dofile("main.lua")
game.seed, game.learning_microseconds = 100, math.huge
love.load()

-- Returns the crumbs eaten and the koi caught in that time.
local function play(seconds)
    local world = game.world
    local eaten, caught = world.eaten, world.caught
    for _ = 1, 60 * seconds do love.update(1 / 60) end
    return world.eaten - eaten, world.caught - caught
end

local function press(keys)
    for key in keys:gmatch("%S+") do love.keypressed(key) end
end

local function picture()
    local canvas = love.graphics.newCanvas()
    love.graphics.origin()
    canvas:renderTo(love.draw)
    return canvas:newImageData()
end

local function hash()
    return game.school.agent:weights_hash()
end

local naive_eaten, naive_caught, trained
local function expect_skill()
    game.learning_microseconds = 0
    local eaten, caught = play(30)
    print(("       in 30 s: %d crumbs eaten, from %d; %d koi caught, from %d"):format(eaten, naive_eaten, caught,
        naive_caught))
    assert(eaten > 2 * naive_eaten and caught < 0.6 * naive_caught)
end

test("the koi learn to feed and to flee, but only when given time", function()
    local untrained = hash()
    game.learning_microseconds = 0
    naive_eaten, naive_caught = play(30)
    assert(hash() == untrained and naive_eaten > 0)
    game.learning_microseconds = math.huge
    play(120)
    expect_skill()
    trained = hash()
end)

test("the pond and its curves are drawn", function()
    local pixels = picture()
    local function count(left, top, right, bottom)
        local warm = 0
        for x = left, right do
            for y = top, bottom do
                local red, green, blue = pixels:getPixel(x, y)
                warm = warm + (red > 0.8 and green < 0.9 and blue < 0.45 and 1 or 0)
            end
        end
        return warm
    end
    assert(count(0, 0, 959, 519) > 2000, "no koi")
    assert(count(220, 555, 435, 625) > 100, "no curve")
end)

test("a saved school comes back, and is still skilled", function()
    press("l")
    holds(game.message.text, "no saved school")
    press("s s")
    holds(game.message.text, "Saved")
    press("n s")
    holds(game.message.text, "Press Y")
    assert(hash() ~= trained)
    press("l")
    assert(hash() == trained)
    love.load() -- as at the next start
    assert(hash() == trained)
    expect_skill()
end)

-- The scripted leader turns away from the nearest crumb, which no reward would teach.
local function away_from_food(koi)
    local crumb = World.nearest(koi, game.world.crumbs)
    local scale = 150 / World.distance(koi, crumb)
    return { x = koi.x + scale * (koi.x - crumb.x), y = koi.y + scale * (koi.y - crumb.y) }
end

-- Returns the share of the other koi's turns that went the way that the script would take.
local function play_by_script(seconds)
    local alike, turns = 0, 0
    for _ = 1, 60 * seconds do
        if game.leader then
            local goal = away_from_food(game.leader)
            love.mousemoved(goal.x, goal.y)
        end
        love.update(1 / 60)
        for _, koi in ipairs(game.world.koi) do
            if koi ~= game.leader and not koi.away and koi.age % 6 == 1 and koi.turn ~= 0 then
                alike, turns = alike + (koi.turn * World.bearing(koi, away_from_food(koi)) > 0 and 1 or 0), turns + 1
            end
        end
    end
    return alike / turns
end

test("the school copies the koi that the player leads", function()
    game.learning_microseconds = math.huge
    local before = play_by_script(5)
    press("k")
    play_by_script(20)
    local after = play_by_script(5)
    print(("       turns like the leader's: %.0f%%, from %.0f%%"):format(100 * after, 100 * before))
    assert(before < 0.4 and after > 0.6)
    picture()

    love.keyreleased("k")
    play(1)
    local shown = game.school.agent:metric("demonstrated_steps")
    play(1)
    assert(shown > 200 and game.school.agent:metric("demonstrated_steps") == shown)
end)

test("a damaged save gives a message, and is replaced only on request", function()
    local whole = love.filesystem.read(game.SAVE)
    local foreign = rlcore.agent("ppo", { observation_shape = 2, discrete_actions = 2 }):to_string()
    local damaged = { checksum = whole:sub(1, -5) .. "oops", ["not made for"] = foreign, ["left as it is"] = "" }
    for words, bytes in pairs(damaged) do
        love.filesystem.write(game.SAVE, bytes)
        love.load()
        holds(game.message.text, words)
        play(0.5)
        picture()
        press("y s s b y s")
        holds(game.message.text, "Press Y")
        assert(love.filesystem.read(game.SAVE) == bytes)
        press("y l")
        holds(game.message.text, "Loaded")
    end
end)

test("a hunt follows the mouse, lunges, keeps score and ends", function()
    press("n")
    local pike, crumbs = game.world.pike, #game.world.crumbs
    love.mousepressed(200, 150, 1)
    press("k")
    play(5)
    assert(not game.leader)
    assert(math.abs(pike.x - 200) < 40 and math.abs(pike.y - 150) < 40 and pike.rest == 0)
    love.mousepressed(800, 400, 1)
    love.mousepressed(800, 400, 2)
    assert(pike.rest > 0 and #game.world.crumbs > crumbs)
    play(25)
    assert(not game.hunt and game.best == game.world.caught and game.best > 0)
    holds(game.message.text, "You caught " .. game.best)
end)

os.exit(suite.run())

-- The game's state, and its answers to LÖVE's callbacks.
local Curve = require("pond.curve")
local panel = require("pond.panel")
local scene = require("pond.scene")
local School = require("pond.school")
local World = require("pond.world")

local game = { SAVE = "saves/school.safetensors", learning_microseconds = 2000, seed = os.time(), best = 0 }
local FRAME, HUNT_FRAMES = 1 / World.FRAMES_PER_SECOND, 30 * World.FRAMES_PER_SECOND
local HEIGHT = World.HEIGHT + panel.HEIGHT

-- A warning stays until something else is said.
local function say(text, is_warning)
    game.message = { text = text, is_warning = is_warning, seconds = is_warning and math.huge or 4 }
end

local function start(school)
    if game.school then game.school:close() end
    game.seed = game.seed + 1
    game.school, game.world, game.hunt, game.unplayed = school, World.new(game.seed), nil, 0
    game.leader = nil
    game.eaten, game.caught = Curve.new(), Curve.new()
end

local function save_path()
    return love.filesystem.getSaveDirectory() .. "/" .. game.SAVE
end

local function load()
    if not love.filesystem.getInfo(game.SAVE) then return say("There is no saved school yet.") end
    local ok, result = pcall(School.load, save_path())
    game.saved_school = ok and result
    if not ok then return say("The save could not be loaded, and was left as it is.\n" .. result, true) end
    start(result)
    say("Loaded the saved school.")
end

local function save(confirmed)
    if game.saved_school ~= game.school and love.filesystem.getInfo(game.SAVE) and not confirmed then
        game.asked_to_replace = true
        return say("This would replace a save that is not of this school. Press Y to replace it.", true)
    end
    love.filesystem.createDirectory("saves")
    local ok, reason = pcall(game.school.save, game.school, save_path())
    if not ok then return say("The school could not be saved.\n" .. reason, true) end
    game.saved_school = game.school
    say("Saved the school.")
end

function game.load()
    scene.load()
    panel.load()
    start(School.new(game.seed))
    if love.filesystem.getInfo(game.SAVE) then load() end
end

-- From the game's pixels to the window's.
local function view()
    local width, height = love.graphics.getDimensions()
    local scale = math.min(width / World.WIDTH, height / HEIGHT)
    return love.math.newTransform((width - scale * World.WIDTH) / 2, (height - scale * HEIGHT) / 2, 0, scale)
end

local function key_axis(less, more)
    return (love.keyboard.isDown(more) and 1 or 0) - (love.keyboard.isDown(less) and 1 or 0)
end

-- Where the player wants `fish` to swim, if anywhere.
local function players_goal(fish)
    local x, y = key_axis("left", "right"), key_axis("up", "down")
    if x == 0 and y == 0 then return game.pointer end
    game.pointer = nil
    return { x = fish.x + 100 * x, y = fish.y + 100 * y }
end

local function play_frame()
    local world, hunt = game.world, game.hunt
    if game.leader and game.leader.away then game.leader = World.nearest(game.leader, world.koi) end
    game.school:decide(world, game.leader, game.leader and players_goal(game.leader))
    if hunt then world:step(players_goal(world.pike)) else world:step(world:choose_prey()) end
    game.school:report(world)

    if world.frame % World.FRAMES_PER_SECOND == 0 then
        game.eaten:record(world.eaten)
        game.caught:record(world.caught)
    end
    if not hunt then return end
    hunt.frames, hunt.score = hunt.frames - 1, world.caught - hunt.caught_before
    if hunt.frames > 0 then return end
    game.hunt, game.best = nil, math.max(game.best, hunt.score)
    say(("Time! You caught %d. The koi remember how."):format(hunt.score))
end

function game.update(seconds)
    -- Rounding, and not waiting for a whole frame's time, keeps a 60 Hz display at one step a picture.
    game.unplayed = math.min(game.unplayed + seconds, 4 * FRAME)
    while game.unplayed > FRAME / 2 do
        play_frame()
        game.unplayed = game.unplayed - FRAME
    end
    game.school:learn(game.learning_microseconds)
    if game.message then
        game.message.seconds = game.message.seconds - seconds
        if game.message.seconds <= 0 then game.message = nil end
    end
end

function game.draw()
    love.graphics.applyTransform(view())
    scene.draw(game.world, game.hunt ~= nil, game.leader)
    panel.draw(game)
end

local function strike()
    if game.hunt then return game.world:lunge() end
    game.hunt, game.message = { frames = HUNT_FRAMES, score = 0, caught_before = game.world.caught }, nil
    game.leader = nil
end

local function take_the_lead()
    if game.hunt then return say("You can lead a koi once the hunt is over.") end
    game.leader = World.nearest(game.pointer or game.world.pike, game.world.koi)
    say("Steer the ringed koi while you hold K, and the school will copy it.")
end

function game.keypressed(key)
    local was_asked = game.asked_to_replace
    if was_asked then game.asked_to_replace, game.message = false, nil end
    if key == "s" or key == "y" and was_asked then
        save(key == "y")
    elseif key == "l" then
        load()
    elseif key == "n" then
        start(School.new(game.seed))
        say("A new school, which knows nothing.")
    elseif key == "space" then
        strike()
    elseif key == "k" then
        take_the_lead()
    elseif key == "b" then
        game.world:scatter_bait()
    elseif key == "escape" then
        love.event.quit()
    end
end

function game.keyreleased(key)
    if key == "k" then game.leader = nil end
end

function game.mousemoved(x, y)
    game.pointer = {}
    game.pointer.x, game.pointer.y = view():inverseTransformPoint(x, y)
end

function game.mousepressed(x, y, button)
    game.mousemoved(x, y)
    game.keypressed(button == 1 and "space" or "b")
end

return game

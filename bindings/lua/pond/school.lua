-- The koi's shared mind: one agent, with a slot for each fish. All of the game's use of rlcore is in this file.
local rlcore = require("rlcore")
local World = require("pond.world")

local School = {}
School.__index = School

local FRAMES_PER_DECISION, FRAMES_PER_EPISODE = 6, 600
local STRAIGHT_ENOUGH, DART_BEYOND = 0.3, 80
local SETTINGS = {
    slots = World.KOI,
    observation_shape = 10,
    discrete_actions = { 3, 2 }, -- left, straight or right; glide or dart
    hidden = { 32, 32 },
    gamma = 0.85,
    lambda = 0.6,
    rollout_steps = 1024,
    epochs = 8,
    entropy_weight = 0.01,
}

local function append(list, a, b)
    list[#list + 1] = a
    list[#list + 1] = b
end

-- A koi sees each direction from its own heading, so one lesson holds all over the pond.
local function seen_by(koi, x, y, scale)
    local cos, sin = math.cos(koi.heading), math.sin(koi.heading)
    return scale * (x * cos + y * sin), scale * (y * cos - x * sin)
end

-- Adds a row to `observations`.
local function look(world, koi, observations)
    local crumb, to_crumb = World.nearest(koi, world.crumbs)
    local pike, x, y = world.pike, world.jaws.x - koi.x, world.jaws.y - koi.y
    local to_pike = World.distance(koi, world.jaws)
    local danger = 3 * math.max(0, 1 - to_pike / 200)
    append(observations, seen_by(koi, crumb.x - koi.x, crumb.y - koi.y, 1 / (to_crumb + 1)))
    append(observations, seen_by(koi, x, y, danger / (to_pike + 1)))
    append(observations, seen_by(koi, math.cos(pike.heading), math.sin(pike.heading), danger * pike.speed / 4))
    local bank_x, bank_y = (2 * koi.x / World.WIDTH - 1) ^ 9, (2 * koi.y / World.HEIGHT - 1) ^ 5
    append(observations, seen_by(koi, bank_x, bank_y, 2))
    append(observations, math.min(to_crumb / 80, 2), danger)
end

function School.new(seed)
    SETTINGS.seed = seed
    return setmetatable({ agent = rlcore.agent("ppo", SETTINGS) }, School)
end

local function fits(agent)
    return agent:get("slots") == SETTINGS.slots and not agent:get("action_mask")
        and agent.observation_length == SETTINGS.observation_shape
        and agent.action_length == #SETTINGS.discrete_actions
        and table.concat(agent:get("discrete_actions"), ",") == table.concat(SETTINGS.discrete_actions, ",")
end

-- Raises an error if the file is damaged, or is another game's.
function School.load(path)
    local agent = rlcore.load_agent(path)
    if not fits(agent) then
        agent:close()
        error("it holds an agent that was not made for this pond", 0)
    end
    agent:reset() -- the saved fish were in the middle of episodes that are gone
    return setmetatable({ agent = agent }, School)
end

function School:save(path)
    self.agent:save(path)
end

function School:close()
    self.agent:close()
end

local function is_due(koi)
    return not koi.away and koi.age % FRAMES_PER_DECISION == 0
end

-- Steers the koi in `slot` towards `goal`, or straight on for nil, as an example to the others.
local function lead(agent, world, slot, goal)
    local koi, observation = world.koi[slot + 1], {}
    local bearing = goal and World.bearing(koi, goal) or 0
    koi.turn = bearing > STRAIGHT_ENOUGH and 1 or bearing < -STRAIGHT_ENOUGH and -1 or 0
    koi.darts = goal ~= nil and World.distance(koi, goal) > DART_BEYOND
    look(world, koi, observation)
    agent:demonstrate(observation, { koi.turn + 1, koi.darts and 1 or 0 }, { slot })
end

-- Gives actions to the koi whose turn it is. `leader` is the one that the player steers to `goal`, or nil.
function School:decide(world, leader, goal)
    local slots, observations = {}, {}
    for i, koi in ipairs(world.koi) do
        if is_due(koi) and koi == leader then
            lead(self.agent, world, i - 1, goal)
        elseif is_due(koi) then
            slots[#slots + 1] = i - 1
            look(world, koi, observations)
        end
    end
    local actions = self.agent:act(observations, slots)
    for row, slot in ipairs(slots) do
        local koi = world.koi[slot + 1]
        koi.turn, koi.darts = actions[2 * row - 1] - 1, actions[2 * row] == 1
    end
end

local function end_of(koi)
    if koi.caught then return rlcore.END_TERMINATED end
    return koi.age % FRAMES_PER_EPISODE == 0 and rlcore.END_TRUNCATED or rlcore.END_NONE
end

-- Fright near the jaws teaches much sooner than the rare bite alone.
local function reward_of(world, koi, last_of_step)
    local reward = (koi.ate and 1 or 0) - (koi.caught and 3 or 0)
    if not last_of_step then return reward end
    return reward - (koi.darts and 0.05 or 0) - 1.2 * math.max(0, 1 - World.distance(koi, world.jaws) / 130)
end

-- Reports what a frame brought. A koi's rewards add up until it next decides.
function School:report(world)
    local slots, rewards, ends, finals = {}, {}, {}, {}
    for i, koi in ipairs(world.koi) do
        local last_of_step = koi.age > 0 and koi.age % FRAMES_PER_DECISION == 0
        if koi.caught or not koi.away and (last_of_step or koi.age > 0 and koi.ate) then
            local row = #slots + 1
            slots[row], rewards[row], ends[row] = i - 1, reward_of(world, koi, last_of_step), end_of(koi)
            look(world, koi, finals)
        end
    end
    self.agent:observe(rewards, ends, finals, slots)
end

function School:learn(microseconds)
    self.agent:learn(nil, microseconds)
end

-- Seconds of pond life that the school has learned from.
function School:age()
    return self.agent:metric("steps") * FRAMES_PER_DECISION / World.KOI / World.FRAMES_PER_SECOND
end

return School

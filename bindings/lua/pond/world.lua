-- The pond's rules, in pixels and frames. Nothing here knows about learning or drawing.
local World = { WIDTH = 960, HEIGHT = 520, BANK = 34, KOI = 64, FRAMES_PER_SECOND = 60, LUNGE_REST = 80 }
World.__index = World

local CRUMBS, BAIT, MOST_CRUMBS = 26, 6, 60
local GLIDE, DART, KOI_TURN, KOI_REACH, KOI_ROOM = 1, 2.7, 0.1, 11, 20
local CRUISE, LUNGE, LUNGE_FRAMES, PIKE_TURN, PIKE_NOSE, PIKE_REACH = 1.7, 5, 15, 0.05, 44, 19
local RETURN_FRAMES = 45

local function clamp(value, low, high)
    return math.max(low, math.min(value, high))
end

local function distance(a, b)
    return math.sqrt((a.x - b.x) ^ 2 + (a.y - b.y) ^ 2)
end
World.distance = distance

function World.nearest(from, things)
    local best, least = nil, math.huge
    for i = 1, #things do
        local apart = things[i].away and math.huge or distance(from, things[i])
        if apart < least then best, least = i, apart end
    end
    return things[best], least, best
end

local function place(thing, x, y, margin)
    thing.x, thing.y = clamp(x, margin, World.WIDTH - margin), clamp(y, margin, World.HEIGHT - margin)
    return thing
end

local function swim(fish, speed, margin)
    fish.speed = fish.speed + 0.2 * (speed - fish.speed)
    fish.stroke = fish.stroke + 0.1 + 0.12 * fish.speed
    place(fish, fish.x + fish.speed * math.cos(fish.heading), fish.y + fish.speed * math.sin(fish.heading), margin)
end

function World:anywhere(thing, margin)
    local x = margin + self.dice:random() * (World.WIDTH - 2 * margin)
    return place(thing, x, margin + self.dice:random() * (World.HEIGHT - 2 * margin), margin)
end

function World:hatch(koi)
    repeat self:anywhere(koi, World.BANK) until distance(koi, self.pike) > 200
    koi.heading, koi.stroke = 2 * math.pi * self.dice:random(), 6 * self.dice:random()
    koi.away, koi.age, koi.speed, koi.turn, koi.darts = nil, 0, 0, 0, false
    return koi
end

function World.new(seed)
    local self = setmetatable({ dice = love.math.newRandomGenerator(seed) }, World)
    self.frame, self.eaten, self.caught, self.koi, self.crumbs, self.ripples = 0, 0, 0, {}, {}, {}
    self.pike = { x = World.WIDTH / 2, y = World.HEIGHT / 2, heading = 0, speed = 0, stroke = 0, rest = 0 }
    self.jaws = { x = self.pike.x + PIKE_NOSE, y = self.pike.y }
    for i = 1, World.KOI do self.koi[i] = self:hatch({}) end
    self:restock()
    return self
end

function World:restock()
    while #self.crumbs < CRUMBS do table.insert(self.crumbs, self:anywhere({ born = self.frame }, World.BANK + 30)) end
end

function World:ripple(at, size)
    table.insert(self.ripples, { x = at.x, y = at.y, size = size, born = self.frame })
end

function World:scatter_bait()
    if #self.crumbs + BAIT > MOST_CRUMBS then return end
    for _ = 1, BAIT do
        local x, y = self.dice:randomNormal(22, self.jaws.x), self.dice:randomNormal(22, self.jaws.y)
        table.insert(self.crumbs, place({ born = self.frame }, x, y, World.BANK + 10))
    end
    self:ripple(self.jaws, 40)
end

function World:lunge()
    if self.pike.rest == 0 then self.pike.rest = World.LUNGE_REST end
end

-- The angle by which a fish would have to turn to face `goal`, from -pi to pi.
function World.bearing(fish, goal)
    return (math.atan2(goal.y - fish.y, goal.x - fish.x) - fish.heading + math.pi) % (2 * math.pi) - math.pi
end

-- `goal` is the point that the pike swims towards, or nil to drift.
function World:move_pike(goal)
    local pike, speed = self.pike, 0.3
    if goal then
        local turn = World.bearing(pike, goal)
        local eagerness = math.min(1, distance(pike, goal) / PIKE_NOSE)
        pike.heading, speed = pike.heading + eagerness * clamp(turn, -PIKE_TURN, PIKE_TURN), eagerness * CRUISE
    end
    swim(pike, pike.rest > World.LUNGE_REST - LUNGE_FRAMES and LUNGE or speed, World.BANK + PIKE_NOSE - 12)
    pike.rest = math.max(0, pike.rest - 1)
    self.jaws.x, self.jaws.y = pike.x + PIKE_NOSE * math.cos(pike.heading), pike.y + PIKE_NOSE * math.sin(pike.heading)
end

-- How the pike hunts while nobody plays.
function World:choose_prey()
    local prey, apart = World.nearest(self.jaws, self.koi)
    if apart < 55 then self:lunge() end
    return prey
end

-- Koi nudge each other aside, or a school would swim in one spot.
function World:jostle(koi)
    for _, other in ipairs(self.koi) do
        local x, y = koi.x - other.x, koi.y - other.y
        local push = 0.12 * math.max(0, 1 - (x * x + y * y) / KOI_ROOM ^ 2) * (other.away and 0 or 1)
        koi.x, koi.y = koi.x + push * x, koi.y + push * y
    end
end

function World:move_koi(koi)
    koi.age, koi.heading = koi.age + 1, koi.heading + KOI_TURN * koi.turn
    self:jostle(koi)
    swim(koi, koi.darts and DART or GLIDE, World.BANK)
    local crumb, apart, index = World.nearest(koi, self.crumbs)
    koi.ate, koi.caught = apart < KOI_REACH, distance(koi, self.jaws) < PIKE_REACH
    if koi.ate then
        table.remove(self.crumbs, index)
        self.eaten = self.eaten + 1
        self:ripple(crumb, 12)
        self:restock()
    end
    if koi.caught then
        koi.away, self.caught = RETURN_FRAMES, self.caught + 1
        self:ripple(koi, 60)
    end
end

-- Plays one frame. Each koi swims by its `turn` (-1 to 1) and `darts`, and is told whether it `ate` or was `caught`.
function World:step(goal)
    self.frame = self.frame + 1
    self:move_pike(goal)
    for _, koi in ipairs(self.koi) do
        if koi.away then
            koi.away, koi.caught = koi.away - 1, false
            if koi.away == 0 then self:hatch(koi) end
        else
            self:move_koi(koi)
        end
    end
    while self.ripples[1] and self.frame - self.ripples[1].born > 40 do table.remove(self.ripples, 1) end
end

return World

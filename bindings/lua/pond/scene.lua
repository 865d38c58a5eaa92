-- Draws the pond. Smoothing and tinting are left off where they would not show, for machines with no graphics card.
local art = require("pond.art")
local World = require("pond.world")

local graphics = love.graphics
local scene = {}
local water, sheet, quads, crumb, pad, flower, ring, untinted

-- x, y and size
local LILIES = {
    { 70, 72, 1 }, { 132, 46, 0.62 }, { 46, 140, 0.55 }, { 886, 446, 1 }, { 820, 474, 0.7 }, { 916, 378, 0.5 },
    { 800, 54, 0.75 }, { 852, 42, 0.45 }, { 210, 474, 0.6 },
}

function scene.load()
    water, crumb, pad, flower = art.water(), art.crumb(), art.lily(false), art.lily(true)
    sheet, quads = art.fish()
    ring = art.ring()
    untinted = graphics.newShader("vec4 effect(vec4 tint, Image image, vec2 at, vec2 xy) { return Texel(image, at); }")
end

local function draw_fish(fish, look, size, drop)
    local pose = math.floor(fish.stroke / (2 * math.pi) * art.POSES) % art.POSES + 1
    graphics.draw(sheet, quads[look][pose], fish.x + 0.6 * drop, fish.y + drop, fish.heading, size, size,
        art.CELL_WIDTH / 2 + 4, art.CELL_HEIGHT / 2)
end

local function draw_all_fish(world, drop)
    sheet:setFilter(drop > 0 and "nearest" or "linear")
    for i, koi in ipairs(world.koi) do
        local size = (0.27 + 0.02 * (i % 4)) * math.min(1, koi.age / 20)
        if not koi.away then draw_fish(koi, art.PIKE + 1 + i % art.KOI_LOOKS, size, drop) end
    end
    draw_fish(world.pike, art.PIKE, 1.2, drop)
end

local function draw_lilies(world, drop)
    for i, lily in ipairs(LILIES) do
        local x, y, size = unpack(lily)
        local angle = 2 * i + 0.12 * math.sin(world.frame / 90 + i)
        graphics.draw(i % 3 == 1 and flower or pad, x + 0.6 * drop, y + drop, angle, size, size, 40, 40)
    end
end

function scene.draw(world, is_played, leader)
    graphics.setBlendMode("replace", "premultiplied")
    graphics.setShader(untinted)
    water:setFilter(graphics.getWidth() == World.WIDTH and "nearest" or "linear")
    graphics.draw(water)

    graphics.setShader()
    graphics.setBlendMode("alpha", "premultiplied")
    graphics.setColor(0, 0, 0, 0.25)
    draw_all_fish(world, 8)
    draw_lilies(world, 8)
    graphics.setShader(untinted)
    for _, each in ipairs(world.crumbs) do
        local size = math.min(1, (world.frame - each.born) / 12)
        graphics.draw(crumb, each.x, each.y, 0, size, size, 8, 8)
    end
    draw_all_fish(world, 0)
    draw_lilies(world, 0)

    graphics.setShader()
    for _, ripple in ipairs(world.ripples) do
        local spread = (world.frame - ripple.born) / 40
        local shine, size = 0.5 * (1 - spread), (2 + ripple.size * math.sqrt(spread)) / 24
        graphics.setColor(0.8 * shine, 0.95 * shine, shine, shine)
        graphics.draw(ring, ripple.x, ripple.y, 0, size, size, 24, 24)
    end

    graphics.setBlendMode("alpha")
    graphics.setLineWidth(1.5)
    if leader then
        graphics.setColor(0.6, 1, 0.7, 0.9)
        graphics.circle("line", leader.x, leader.y, 18, 24)
    end
    local pike = world.pike
    if is_played and pike.rest > 0 then -- how long until it can lunge again
        graphics.setColor(1, 1, 1, 0.5)
        graphics.arc("line", "open", pike.x, pike.y, 22, 0, 2 * math.pi * pike.rest / World.LUNGE_REST, 24)
    end
end

return scene

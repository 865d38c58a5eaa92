-- Paints the game's pictures once, so that a frame draws little but sprites.
local World = require("pond.world")

local graphics = love.graphics
local art = { POSES = 12, CELL_WIDTH = 128, CELL_HEIGHT = 64 }

-- Paints at twice the size and halves that, for smooth edges without multisampling.
local function painted(width, height, paint)
    local large, small = graphics.newCanvas(2 * width, 2 * height), graphics.newCanvas(width, height)
    graphics.push("all")
    graphics.setCanvas(large)
    graphics.scale(2)
    paint()
    graphics.origin()
    graphics.setCanvas(small)
    graphics.setColor(1, 1, 1)
    graphics.setBlendMode("alpha", "premultiplied")
    graphics.draw(large, 0, 0, 0, 0.5)
    graphics.pop()
    large:release()
    local pixels = small:newImageData() -- a canvas can lose its picture when the window changes
    small:release()
    return graphics.newImage(pixels)
end

local WHITE, ORANGE, RED, GOLD, INK = { 1, 0.97, 0.9 }, { 1, 0.52, 0.12 }, { 0.92, 0.22, 0.12 }, { 1, 0.8, 0.25 },
    { 0.12, 0.12, 0.16 }
local LOOKS = {
    { skin = { 0.3, 0.42, 0.16 }, marks = { 0.68, 0.76, 0.38 }, fins = { 0.62, 0.38, 0.16 }, girth = 8.5, pike = true },
    { skin = WHITE, marks = RED, fins = WHITE, girth = 12 },
    { skin = ORANGE, marks = WHITE, fins = ORANGE, girth = 12 },
    { skin = GOLD, marks = ORANGE, fins = GOLD, girth = 11 },
    { skin = WHITE, marks = ORANGE, fins = WHITE, girth = 12 },
    { skin = RED, marks = INK, fins = ORANGE, girth = 11 },
}
art.PIKE, art.KOI_LOOKS = 1, #LOOKS - 1

-- A fish that faces right. `along` runs from 0 at its nose to 1 at the root of its tail.
local function paint_fish(look, phase, seed)
    local function spine(along)
        return 46 - 84 * along, 9 * (along ^ 2 + 0.05) * math.sin(phase - 4 * along)
    end
    local function girth(along)
        local head = look.pike and 0.45 + 2.2 * along or 0.62 + 2 * along
        return look.girth * math.min(head, 1, 0.2 + 0.8 * math.cos(math.pi / 2 * (along - 0.3) / 0.7))
    end
    local function fin(along, length, angle)
        local x, y = spine(along)
        graphics.push()
        graphics.translate(x, y)
        graphics.rotate(angle)
        graphics.ellipse("fill", -length / 2, 0, length / 2, length / 5.5)
        graphics.pop()
    end
    graphics.setColor(look.fins[1], look.fins[2], look.fins[3], 0.7)
    for side = -1, 1, 2 do
        fin(0.17, 2.3 * look.girth, side * (1 + 0.15 * math.sin(phase)))
        fin(0.55, 1.7 * look.girth, side * 0.75)
        fin(0.96, look.pike and 20 or 26, 0.4 * side + 0.45 * math.cos(phase - 4.4))
    end
    graphics.setColor(look.skin)
    for along = 0, 1, 0.01 do
        local x, y = spine(along)
        graphics.circle("fill", x, y, girth(along), 24)
    end
    local dice = love.math.newRandomGenerator(seed)
    graphics.setColor(look.marks)
    for _ = 1, look.pike and 70 or 6 do
        local along, side = 0.12 + 0.8 * dice:random(), dice:random(-85, 85) / 100
        local x, y = spine(along)
        local size = look.pike and 0.7 or girth(along) * (1 - 0.5 * math.abs(side)) * 0.85
        graphics.ellipse("fill", x, y + side * (girth(along) - size), 1.5 * size, size, 16)
    end
    for side = -1, 1, 2 do
        local x, y = spine(look.pike and 0.09 or 0.01)
        y = y + side * look.girth * 0.52
        graphics.setColor(look.pike and GOLD or INK)
        graphics.circle("fill", x, y, 1.9, 12)
        graphics.setColor(INK)
        graphics.circle("fill", x + 0.4, y, 1.1, 12)
    end
end

-- A sheet with a row for each look and a column for each pose, and its quads by [look][pose].
function art.fish()
    local width, height, quads = art.CELL_WIDTH, art.CELL_HEIGHT, {}
    local sheet = painted(art.POSES * width, #LOOKS * height, function()
        for row, look in ipairs(LOOKS) do
            quads[row] = {}
            for pose = 1, art.POSES do
                local x, y = (pose - 1) * width, (row - 1) * height
                quads[row][pose] = graphics.newQuad(x, y, width, height, art.POSES * width, #LOOKS * height)
                graphics.push()
                graphics.translate(x + width / 2 + 4, y + height / 2)
                paint_fish(look, 2 * math.pi * pose / art.POSES, row)
                graphics.pop()
            end
        end
    end)
    return sheet, quads
end

function art.crumb()
    return painted(16, 16, function()
        for radius = 8, 4, -1 do
            graphics.setColor(1, 0.95, 0.6, 0.07)
            graphics.circle("fill", 8, 8, radius, 20)
        end
        graphics.setColor(1, 0.96, 0.72)
        graphics.circle("fill", 8, 8, 2.8, 16)
    end)
end

function art.ring()
    return painted(48, 48, function()
        graphics.setLineWidth(2)
        graphics.circle("line", 24, 24, 22, 48)
    end)
end

local function water_colour(x, y)
    local noise = love.math.noise
    local from_bank = math.min(x, y, World.WIDTH - x, World.HEIGHT - y)
    local shallow = math.exp(-from_bank / 70) + 0.35 * noise(x / 330, y / 330)
    local bent_x, bent_y = x + 30 * noise(x / 70, y / 70, 3), y + 30 * noise(x / 70, y / 70, 7)
    local glint = 0.07 * (1 - math.abs(2 * noise(bent_x / 110, bent_y / 80) - 1)) ^ 5 * (0.3 + shallow)
    return 0.02 + 0.08 * shallow + glint, 0.17 + 0.25 * shallow + 1.5 * glint, 0.26 + 0.17 * shallow + 1.4 * glint, 1
end

local function paint_stone(x, y, dice)
    local radius, grey = dice:random(11, 21), 0.24 + 0.16 * dice:random()
    graphics.setColor(0, 0.05, 0.08, 0.35)
    graphics.ellipse("fill", x + 3, y + 5, 1.2 * radius + 1, radius + 1)
    graphics.setColor(grey, grey + 0.05, grey + 0.05)
    graphics.ellipse("fill", x, y, 1.2 * radius, radius)
    graphics.setColor(1, 1, 0.9, 0.1)
    graphics.ellipse("fill", x - 2, y - 3, 0.9 * radius, 0.7 * radius)
end

function art.water()
    local pixels, dice = love.image.newImageData(World.WIDTH / 2, World.HEIGHT / 2), love.math.newRandomGenerator(3)
    pixels:mapPixel(function(x, y) return water_colour(2 * x, 2 * y) end)
    return painted(World.WIDTH, World.HEIGHT, function()
        graphics.draw(graphics.newImage(pixels), 0, 0, 0, 2)
        for x = 0, World.WIDTH, 24 do
            paint_stone(x, dice:random(-8, 4), dice)
            paint_stone(x, World.HEIGHT + dice:random(-4, 8), dice)
        end
        for y = 0, World.HEIGHT, 22 do
            paint_stone(dice:random(-10, 2), y, dice)
            paint_stone(World.WIDTH + dice:random(-2, 10), y, dice)
        end
    end)
end

function art.lily(in_flower)
    return painted(80, 80, function()
        graphics.translate(40, 40)
        graphics.setColor(0.16, 0.42, 0.22)
        graphics.arc("fill", 0, 0, 37, 0.2, 2 * math.pi - 0.2, 48)
        graphics.setColor(0.27, 0.58, 0.29)
        graphics.arc("fill", -1, 0, 34, 0.2, 2 * math.pi - 0.2, 48)
        graphics.setColor(0.42, 0.7, 0.38, 0.6)
        for angle = 0.6, 5.8, 0.56 do graphics.line(-1, 0, 30 * math.cos(angle), 30 * math.sin(angle)) end
        if not in_flower then return end
        for petal = 0, 15 do
            local inner = math.floor(petal / 8)
            graphics.rotate(math.pi / 4 + (petal == 8 and 0.4 or 0))
            graphics.setColor(1, 0.62 + 0.24 * inner, 0.76 + 0.16 * inner)
            graphics.ellipse("fill", 12 - 4 * inner, 0, 11 - 3 * inner, 5 - inner, 16)
        end
        graphics.setColor(GOLD)
        graphics.circle("fill", 0, 0, 4, 16)
    end)
end

return art

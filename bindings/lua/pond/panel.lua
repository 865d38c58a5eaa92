-- Draws the score, the learning curves, the keys and any message.
local World = require("pond.world")

local graphics = love.graphics
local panel = { HEIGHT = 120 }
local BRIGHT, DIM, GOLD, CORAL = { 0.93, 0.96, 0.95 }, { 0.55, 0.66, 0.69 }, { 1, 0.82, 0.35 }, { 1, 0.48, 0.42 }
local small, large

function panel.load()
    graphics.setBackgroundColor(0.04, 0.08, 0.11)
    small, large = graphics.newFont(13), graphics.newFont(24)
end

local function write(text, font, colour, x, y, width, align)
    graphics.setFont(font)
    graphics.setColor(colour)
    graphics.printf(text, x, y, width or World.WIDTH, align)
end

local function draw_curve(curve, title, colour, left, least_scale)
    local width, top, bottom, rates = 215, 40, 104, curve.rates
    write(title, small, DIM, left, 14)
    graphics.setColor(1, 1, 1, 0.05)
    graphics.rectangle("fill", left, top - 4, width, bottom - top + 4)
    if #rates < 2 then return end
    write(("%.1f"):format(rates[#rates]), small, colour, left, 14, width, "right")

    local highest, points = math.max(least_scale, unpack(rates)), {}
    graphics.setColor(colour[1], colour[2], colour[3], 0.18)
    for i, rate in ipairs(rates) do
        local x, y = left + width * (i - 1) / math.max(#rates - 1, 15), bottom - (bottom - top) * rate / highest
        if i > 1 then
            local last_x, last_y = points[#points - 1], points[#points]
            graphics.polygon("fill", last_x, bottom, last_x, last_y, x, y, x, bottom)
        end
        points[2 * i - 1], points[2 * i] = x, y
    end
    graphics.setColor(colour)
    graphics.setLineJoin("bevel")
    graphics.line(points)
end

local function draw_message(message)
    local width = 620
    local _, lines = small:getWrap(message.text, width)
    local left, height = (World.WIDTH - width) / 2, #lines * small:getHeight()
    graphics.setColor(0.03, 0.07, 0.1, 0.85)
    graphics.rectangle("fill", left - 14, 36, width + 28, height + 20, 8)
    write(message.text, small, message.is_warning and CORAL or BRIGHT, left, 46, width, "center")
end

function panel.draw(game)
    if game.message then draw_message(game.message) end
    graphics.translate(0, World.HEIGHT)

    local hunt, age = game.hunt, game.school:age()
    write(hunt and hunt.score .. " caught" or game.leader and "Leading" or "Click to hunt", large, BRIGHT, 20, 12)
    local time = hunt and math.ceil(hunt.frames / World.FRAMES_PER_SECOND) .. " seconds left" or "or press Space"
    if game.leader then time = "until you let go of K" end
    write(("%s\nBest hunt: %d"):format(time, game.best), small, DIM, 20, 46)
    write(("Koi learning for %d:%02d"):format(age / 60, age % 60), small, GOLD, 20, 90)

    draw_curve(game.eaten, "Crumbs eaten a second", GOLD, 220, 25)
    draw_curve(game.caught, "Koi caught a second", CORAL, 460, 2)

    write("Mouse, arrows\nClick, Space\nRight click, B\nHold K\nS\nL\nN", small, BRIGHT, 700, 8, 110, "right")
    write("swim\nlunge\nscatter bait\nlead a koi\nsave the school\nload it\nnew school", small, DIM, 822, 8)
end

return panel

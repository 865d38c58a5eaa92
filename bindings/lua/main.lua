-- Pond, a game for LÖVE. You are a pike, and the koi learn to feed and to keep away from you.
local game = require("pond.game")

love.load, love.update, love.draw = game.load, game.update, game.draw
love.keypressed, love.mousepressed, love.mousemoved = game.keypressed, game.mousepressed, game.mousemoved
love.keyreleased = game.keyreleased

-- The game's own settings. Run `love tests/frame_time` from bindings/lua.
dofile("conf.lua")
local game_conf = love.conf

function love.conf(t)
    game_conf(t)
    t.window.vsync = 0 -- so that no wait is timed
end

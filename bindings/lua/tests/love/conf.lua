-- The game's own settings. Run `love tests/love` from bindings/lua.
dofile("conf.lua")

function love.conf(t)
    t.identity, t.version = "rlcore-pond", "11.4"
    t.window.title, t.window.width, t.window.height, t.window.resizable = "Pond", 960, 640, true
    t.modules.audio, t.modules.sound, t.modules.physics, t.modules.joystick = false, false, false, false
end

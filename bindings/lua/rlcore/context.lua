-- An agent's threads and device. The collector frees objects in any order, so a context counts those that need it.
local ffi = require("ffi")
local call = require("rlcore.call")
local Config = require("rlcore.config")

local library, check = require("rlcore.c").library, call.check
local Context = { keys = { threads = true, device = true } }
Context.__index = Context

function Context:retain()
    self.users = self.users + 1
end

function Context:release()
    self.users = self.users - 1
    if self.users == 0 then library.rlcore_context_destroy(self.pointer) end
end

local function configure(self, options, make)
    for key, value in pairs(options) do
        if not Context.keys[key] then call.fail("options has %s, but can have threads and device", tostring(key)) end
        check(library.rlcore_context_set(self.pointer, key, Config.text(key, value)))
    end
    return make(self)
end

-- Returns make(context). Without options, that is nil, the library's default.
function Context.with(options, make)
    if options ~= nil and type(options) ~= "table" then
        call.fail("options is %s, but must be a table", tostring(options))
    end
    if options == nil or next(options) == nil then return make(nil) end
    local out = ffi.new("rlcore_context *[1]")
    check(library.rlcore_context_create(nil, out))
    local self = setmetatable({ pointer = out[0], users = 1 }, Context)
    local ok, result = pcall(configure, self, options, make)
    self:release()
    return ok and result or error(result, 0)
end

return Context

-- A checkpoint that is taken in slices while play and learning go on.
local ffi = require("ffi")
local call = require("rlcore.call")
local Handle = require("rlcore.handle")

local library, check = require("rlcore.c").library, call.check
local Snapshot = Handle:extend("snapshot")
local complete = ffi.new("int32_t[1]")

function Snapshot.new(agent, flags)
    local function create(out) return library.rlcore_snapshot_create(agent:pointer(), flags, out) end
    local self = Snapshot:own(create, agent._context)
    self._agent = agent
    return self
end

-- Copies for up to that time (nil for no limit), and tells whether it is complete.
function Snapshot:step(max_microseconds)
    local pointer, budget = self:pointer(), call.limit("max_microseconds", max_microseconds)
    if not self._agent then return true end
    self._agent:pointer() -- fails if the agent is closed
    check(library.rlcore_snapshot_step(pointer, budget, complete))
    if complete[0] ~= 0 then self._agent = nil end
    return not self._agent
end

function Snapshot:save(path)
    check(library.rlcore_snapshot_save(self:pointer(), call.text("path", path)))
end

function Snapshot:to_string()
    return call.saved(function(...) return library.rlcore_snapshot_save_memory(self:pointer(), ...) end)
end

return Snapshot

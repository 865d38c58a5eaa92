-- The lifetime of a C handle: it ends at close(), or when its object is collected.
local ffi = require("ffi")
local call = require("rlcore.call")
local library = require("rlcore.c").library

local Handle = {}
Handle.__index = Handle

-- A class whose objects each own an rlcore_<kind>.
function Handle.extend(parent, kind)
    local class = setmetatable({ kind = kind, _out = ffi.typeof("rlcore_" .. kind .. " *[1]") }, parent)
    class.__index = class
    return class
end

local function destroyer(kind, context)
    local destroy = library["rlcore_" .. kind .. "_destroy"]
    if not context then return destroy end
    context:retain()
    return function(pointer)
        destroy(pointer)
        context:release()
    end
end

-- Makes an object of `class` from the handle that create(out) writes. It keeps its `context`, if it has one.
function Handle.own(class, create, context)
    local out = ffi.new(class._out)
    call.check(create(out))
    local destroy = destroyer(class.kind, context)
    return setmetatable({ _pointer = ffi.gc(out[0], destroy), _destroy = destroy, _context = context }, class)
end

-- The C handle, for the functions of rlcore.c that have no method here.
function Handle:pointer()
    return self._pointer or call.fail("this %s is closed", self.kind)
end

-- As pointer(), for an argument that has to be of this class.
function Handle.pointer_of(class, name, value)
    if getmetatable(value) == class then return value:pointer() end
    call.fail("%s is %s, but must be an rlcore %s", name, tostring(value), class.kind)
end

-- Frees the object now. The collector cannot see the library's memory, so it is in no hurry to.
function Handle:close()
    if not self._pointer then return end
    self._destroy(ffi.gc(self._pointer, nil))
    self._pointer = nil
end

return Handle

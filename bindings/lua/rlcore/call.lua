-- What passes to and from the library: statuses, text and whole numbers.
local ffi = require("ffi")
local c = require("rlcore.c")

local call = {}

function call.fail(format, ...)
    error("rlcore: " .. format:format(...), 0)
end

function call.check(status)
    if status ~= c.OK then call.fail("%s", ffi.string(c.library.rlcore_last_error())) end
end

-- The FFI would cut a string short at a zero byte.
function call.text(name, value)
    if type(value) ~= "string" then call.fail("%s is %s, but must be a string", name, tostring(value)) end
    if value:find("\0", 1, true) then call.fail("%s must not hold a zero byte", name) end
    return value
end

-- The FFI would round or wrap any other number.
function call.whole(name, value, low, high)
    if type(value) == "number" and value >= low and value <= high and value % 1 == 0 then return value end
    call.fail("%s is %s, but must be a whole number from %.0f to %.0f", name, tostring(value), low, high)
end

-- The names that name_at(0), name_at(1) and so on give, up to the first NULL.
function call.names(name_at)
    local names = {}
    for index = 0, math.huge do
        local name = name_at(index)
        if name == nil then return names end
        names[index + 1] = ffi.string(name)
    end
end

-- What save(bytes, capacity, size) writes, as a string.
function call.saved(save)
    local size = ffi.new("int64_t[1]")
    call.check(save(nil, 0, size))
    local bytes = ffi.new("uint8_t[?]", size[0])
    call.check(save(bytes, size[0], size))
    return ffi.string(bytes, size[0])
end

return call

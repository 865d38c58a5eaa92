-- Settings. Users give and get plain values, so a config lives only as long as it takes to make something from it.
local ffi = require("ffi")
local c = require("rlcore.c")
local call = require("rlcore.call")
local Handle = require("rlcore.handle")

local library, check = c.library, call.check
local Config = Handle:extend("config")

-- A number, a boolean, a string or a list, as the library reads it.
function Config.text(key, value)
    if key:lower() == "seed" then value = call.seed_digits(value) end
    if type(value) == "number" then return ("%.17g"):format(value) end
    if type(value) == "boolean" then return tostring(value) end
    if type(value) ~= "table" then return call.text(key, value) end
    local items = {}
    for i, item in ipairs(value) do items[i] = Config.text(key, item) end
    for index in pairs(value) do
        if not items[index] then call.fail("%s has the key %s, but must be a list", key, tostring(index)) end
    end
    return table.concat(items, ",")
end

function Config.new(algorithm, settings)
    call.text("algorithm", algorithm)
    local self = Config:own(function(out) return library.rlcore_config_create(nil, algorithm, out) end)
    for key, value in pairs(settings) do
        check(library.rlcore_config_set(self:pointer(), call.text("a setting's key", key), Config.text(key, value)))
    end
    return self
end

local function numbers(text)
    local list = {}
    for item in text:gmatch("[^,]+") do list[#list + 1] = tonumber(item) end
    return list
end

local readers = { number = tonumber, integers = numbers, numbers = numbers }
-- A seed that a Lua number would round stays a string.
function readers.integer(text) return tonumber(text) < 2 ^ 53 and tonumber(text) or text end
function readers.switch(text) return text == "true" end

local buffer = ffi.new("char[?]", c.TEXT_CAPACITY)

-- A setting of the rlcore_config at `pointer`, in the form that Config.text() takes.
function Config.read(pointer, key)
    check(library.rlcore_config_describe(pointer, call.text("key", key), c.SETTING_TYPE, buffer, c.TEXT_CAPACITY))
    local read = readers[ffi.string(buffer)] or tostring
    check(library.rlcore_config_get(pointer, key, buffer, c.TEXT_CAPACITY))
    return read(ffi.string(buffer))
end

return Config

-- Copies flat Lua lists to and from C arrays, whose sizes are checked here because the library cannot see them.
local ffi = require("ffi")
local c = require("rlcore.c")
local call = require("rlcore.call")
local Layout = require("rlcore.layout")

local Rows = {}
Rows.__index = Rows

local arrays = {
    slots = ffi.typeof("int32_t[?]"),
    matches = ffi.typeof("int32_t[?]"),
    observation_map = ffi.typeof("int32_t[?]"),
    action_map = ffi.typeof("int32_t[?]"),
    ends = ffi.typeof("uint8_t[?]"),
    floats = ffi.typeof("float[?]"),
}

-- `row_sizes` is the C function that reports the sizes of `pointer`, and `config` has its spaces.
function Rows.new(row_sizes, pointer, config)
    local bytes, floats = ffi.new("int32_t[1]"), ffi.new("int32_t[1]")
    call.check(row_sizes(pointer, bytes, floats))
    local layout = Layout.new(config)
    return setmetatable({
        layout = layout,
        of_bytes = layout.of_bytes,
        observation_bytes = bytes[0],
        observation_floats = bytes[0] / 4,
        action_floats = floats[0],
        arrays = {},
        lengths = {},
    }, Rows)
end

-- The elements in an observation row, and in an action row.
function Rows:row_lengths()
    return self.of_bytes and self.observation_bytes or self.observation_floats, self.action_floats
end

-- The array for the argument `name`, which is kept from call to call.
function Rows:array(name, length)
    if (self.lengths[name] or -1) < length then
        self.arrays[name] = (arrays[name] or arrays.floats)(length)
        self.lengths[name] = length
    end
    return self.arrays[name]
end

function Rows.length(name, list)
    if type(list) ~= "table" then call.fail("%s is a %s, but must be a list", name, type(list)) end
    return #list
end

local function expect(name, length, count, row_length)
    if length == count * row_length then return end
    call.fail("%s has %d values, but must have %d: %d x %d", name, length, count * row_length, count, row_length)
end

function Rows:floats(name, list, count, row_length)
    expect(name, Rows.length(name, list), count, row_length)
    local array = self:array(name, #list)
    for i = 1, #list do
        local value = list[i]
        if type(value) ~= "number" then call.fail("%s[%d] is a %s, but must be a number", name, i, type(value)) end
        array[i - 1] = value
    end
    return array
end

local function wholes(self, name, item, list, count, low, high)
    expect(name, Rows.length(name, list), count, 1)
    local array = self:array(name, count)
    for i = 1, count do array[i - 1] = call.whole(item, list[i], low, high) end
    return array
end

function Rows:slots(list, count)
    if list == nil then return nil end
    return wholes(self, "slots", "a slot", list, count, 0, c.NO_LIMIT)
end

function Rows:matches(list, count)
    if list == nil then return nil end
    return wholes(self, "matches", "a match", list, count, 0, c.NO_LIMIT)
end

function Rows:ends(list, count)
    return wholes(self, "ends", "an end", list, count, 0, c.END_TERMINATED + c.END_TRUNCATED)
end

function Rows:map(name, list, count)
    if list == nil then return nil end
    return wholes(self, name, "an entry of " .. name, list, count, -1, c.NO_LIMIT)
end

-- Observations are a list of numbers, or a string where `observation_type` is `byte`.
function Rows:row_length(name, observations)
    if not self.of_bytes then return self.observation_floats, Rows.length(name, observations) end
    if type(observations) == "string" then return self.observation_bytes, #observations end
    call.fail("%s is a %s, but must be a string, since observation_type is byte", name, type(observations))
end

local function whole_rows(name, row_length, length)
    if length % row_length == 0 then return length / row_length end
    call.fail("%s has %d values, but must have whole rows of %d", name, length, row_length)
end

function Rows:count(observations)
    return whole_rows("observations", self:row_length("observations", observations))
end

function Rows:count_actions(actions)
    return whole_rows("actions", self.action_floats, Rows.length("actions", actions))
end

function Rows:observations(name, observations, count)
    local row_length, length = self:row_length(name, observations)
    if not self.of_bytes then return self:floats(name, observations, count, row_length) end
    expect(name, length, count, row_length)
    return observations
end

-- What the library wrote to the array for `name`, as a new list.
function Rows:list(name, length)
    local list, array = {}, self.arrays[name]
    for i = 1, length do list[i] = array[i - 1] end
    return list
end

function Rows:written_observations(name, count)
    if self.of_bytes then return ffi.string(self.arrays[name], count * self.observation_bytes) end
    return self:list(name, count * self.observation_floats)
end

return Rows

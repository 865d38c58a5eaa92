-- Builds observation rows from their parts.
local ffi = require("ffi")
local call = require("rlcore.call")
local Config = require("rlcore.config")

local Layout = {}
Layout.__index = Layout

local PARTS = { observation = true, features = true, entities = true, mask = true }

-- Of the rlcore_config at `config`.
function Layout.new(config)
    local shape, options, lists = Config.read(config, "observation_shape"), 0, {}
    local values = #shape > 0 and 1 or 0
    for _, size in ipairs(shape) do values = values * size end
    for _, size in ipairs(Config.read(config, "discrete_actions")) do options = options + size end
    for room, floats in Config.read(config, "entities"):gmatch("(%d+)%D+(%d+)") do
        lists[#lists + 1] = { room = tonumber(room), floats = tonumber(floats) }
    end
    return setmetatable({
        of_bytes = Config.read(config, "observation_type") == "byte",
        values = values,
        features = Config.read(config, "extra_features"),
        lists = lists,
        options = options,
        mask = Config.read(config, "action_mask") and options or 0,
    }, Layout)
end

-- `part` is a list or a string, or nil if it is to be empty. Messages call it row `number`'s `name`.
local function sized(number, name, part, kind, length)
    if part == nil and length == 0 then return kind == "string" and "" or {} end
    if type(part) ~= kind then call.fail("%s of row %d is a %s, but must be a %s", name, number, type(part), kind) end
    if length and #part ~= length then
        call.fail("%s of row %d has %d values, but must have %d", name, number, #part, length)
    end
    return part
end

local function append(floats, number, name, part, length)
    part = sized(number, name, part, "table", length)
    for i = 1, length do
        local value = part[i]
        if type(value) ~= "number" then
            call.fail("%s[%d] of row %d is a %s, but must be a number", name, i, number, type(value))
        end
        floats[#floats + 1] = value
    end
end

local function append_list(floats, number, name, entries, list)
    local length = #sized(number, name, entries, "table")
    if length % list.floats ~= 0 then
        call.fail("%s of row %d has %d values, but must have whole entries of %d", name, number, length, list.floats)
    elseif length > list.room * list.floats then
        call.fail("%s of row %d has %d entries, but has room for %d", name, number, length / list.floats, list.room)
    end
    floats[#floats + 1] = length / list.floats
    append(floats, number, name, entries, length)
    for _ = length + 1, list.room * list.floats do floats[#floats + 1] = 0 end
end

-- All but an observation of bytes.
local function append_floats(self, floats, number, parts)
    if type(parts) ~= "table" then call.fail("row %d is a %s, but must be a table of parts", number, type(parts)) end
    for key in pairs(parts) do
        if not PARTS[key] then
            call.fail("row %d has %s, but can have observation, features, entities and mask", number, tostring(key))
        end
    end
    if not self.of_bytes then append(floats, number, "observation", parts.observation, self.values) end
    append(floats, number, "features", parts.features, self.features)
    local lists = sized(number, "entities", parts.entities, "table", #self.lists)
    for i, list in ipairs(self.lists) do append_list(floats, number, "entities[" .. i .. "]", lists[i], list) end
    append(floats, number, "mask", parts.mask, self.mask)
    return floats
end

local function byte_row(self, number, parts)
    local floats = append_floats(self, {}, number, parts)
    return sized(number, "observation", parts.observation, "string", self.values) .. ("\0"):rep(-self.values % 4)
        .. ffi.string(ffi.new("float[?]", #floats, floats), 4 * #floats)
end

function Layout:build(rows)
    if type(rows) ~= "table" or (#rows == 0 and next(rows) ~= nil) then
        call.fail("rows must be a list with a table of parts for each row")
    end
    local built = {}
    for number = 1, #rows do
        if self.of_bytes then
            built[number] = byte_row(self, number, rows[number])
        else
            append_floats(self, built, number, rows[number])
        end
    end
    return self.of_bytes and table.concat(built) or built
end

return Layout

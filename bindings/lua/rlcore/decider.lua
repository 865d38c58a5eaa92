-- The methods that agents and policies share, whose C functions differ only in that word.
local ffi = require("ffi")
local call = require("rlcore.call")
local Config = require("rlcore.config")
local Context = require("rlcore.context")
local Handle = require("rlcore.handle")
local Rows = require("rlcore.rows")

local library, check = require("rlcore.c").library, call.check

-- `kind` is "agent" or "policy".
return function(kind)
    local native = {}
    for name in ("act config load load_memory reset row_sizes save set weights_hash"):gmatch("%S+") do
        native[name] = library["rlcore_" .. kind .. "_" .. name]
    end
    local Decider = require("rlcore.described")(Handle:extend(kind))

    local function measure(self)
        self._rows = Rows.new(native.row_sizes, self:pointer(), native.config(self:pointer()))
        self.observation_length, self.action_length = self._rows:row_lengths()
        return self
    end

    function Decider.make(create, context)
        return measure(Decider:own(create, context))
    end

    -- With the handle that create(context, out) writes. Only an agent has `options`: its `threads` and `device`.
    function Decider.make_with(options, create)
        return Context.with(kind == "agent" and options or nil, function(context)
            return Decider.make(function(out) return create(context and context.pointer, out) end, context)
        end)
    end

    function Decider.load(path, options)
        call.text("path", path)
        return Decider.make_with(options, function(context, out) return native.load(context, path, out) end)
    end

    function Decider.from_string(bytes, options)
        if type(bytes) ~= "string" then call.fail("bytes is a %s, but must be a string", type(bytes)) end
        return Decider.make_with(options, function(context, out)
            return native.load_memory(context, bytes, #bytes, out)
        end)
    end

    -- Observations from a table for each row, with the parts `observation`, `features`, `entities` and `mask`.
    -- `entities` has the flat entries of each list.
    function Decider:rows(parts)
        return self._rows.layout:build(parts)
    end

    -- The arguments of the C function that acts, after its handle.
    function Decider:_acting(observations, slots)
        local rows = self._rows
        local count = rows:count(observations)
        local seen = rows:observations("observations", observations, count)
        return count, rows:slots(slots, count), seen, rows:array("actions", count * rows.action_floats)
    end

    -- Returns an action row for each observation row. Without `slots`, those are 0, 1 and so on.
    function Decider:act(observations, slots)
        local count, which, seen, actions = self:_acting(observations, slots)
        check(native.act(self:pointer(), count, which, seen, actions))
        return self._rows:list("actions", count * self._rows.action_floats)
    end

    -- Abandons the episodes of `slots`, or of every slot, and clears their memory.
    function Decider:reset(slots)
        local count = slots == nil and self:get("slots") or Rows.length("slots", slots)
        check(native.reset(self:pointer(), count, self._rows:slots(slots, count)))
    end

    function Decider:get(key)
        local value = Config.read(native.config(self:pointer()), key)
        self:pointer() -- keeps the config's owner from being collected before now
        return value
    end

    -- Changes one of the settings that are marked changeable, or the room of a policy's `entities`.
    function Decider:set(key, value)
        check(native.set(self:pointer(), call.text("key", key), Config.text(key, value)))
        if key:lower() == "entities" then measure(self) end
    end

    -- As 16 hexadecimal digits, since a Lua number cannot hold it.
    function Decider:weights_hash()
        local hash = ffi.new("uint64_t[1]")
        check(native.weights_hash(self:pointer(), hash))
        return require("bit").tohex(hash[0])
    end

    function Decider:save(path)
        check(native.save(self:pointer(), call.text("path", path)))
    end

    return Decider
end

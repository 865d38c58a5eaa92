-- The text on what the spaces mean, which agents, policies and recordings all have.
local ffi = require("ffi")
local call = require("rlcore.call")

local library = require("rlcore.c").library

-- Adds its methods to a class of any of these kinds.
return function(Described)
    local get = library["rlcore_" .. Described.kind .. "_space_description"]
    local set = library["rlcore_" .. Described.kind .. "_set_space_description"]

    function Described:space_description()
        local text = ffi.string(get(self:pointer()))
        self:pointer() -- keeps the text's owner from being collected before now
        return text
    end

    -- It goes into copies and files. Where two objects both have one, each refuses the other if they differ.
    function Described:set_space_description(text)
        call.check(set(self:pointer(), call.text("text", text)))
    end

    return Described
end

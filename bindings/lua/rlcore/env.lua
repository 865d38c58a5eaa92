-- Copies of a built-in environment that step together. The first goes with an agent's slot 0, and so on.
-- With several `players`, a copy is a match, and has an observation, an action and a reward for each seat.
local ffi = require("ffi")
local c = require("rlcore.c")
local call = require("rlcore.call")
local Config = require("rlcore.config")
local Rows = require("rlcore.rows")

local library, check = c.library, call.check
local Env = require("rlcore.handle"):extend("env")

function Env.new(name, count, seed)
    count, seed = call.whole("count", count or 1, 1, c.NO_LIMIT), call.seed(seed)
    call.text("name", name)
    local self = Env:own(function(out) return library.rlcore_env_create(nil, name, count, seed, out) end)
    local spaces = Config.new("ppo", {})
    check(library.rlcore_env_write_spaces(self:pointer(), spaces:pointer()))
    self._rows, self._count = Rows.new(library.rlcore_env_row_sizes, self:pointer(), spaces:pointer()), count
    spaces:close()
    local players = ffi.new("int32_t[1]")
    check(library.rlcore_env_get(self:pointer(), c.ENV_PLAYERS, players))
    self.players, self._players, self._moving = players[0], players[0], ffi.new("uint8_t[?]", players[0])
    return self
end

-- Starts a new episode in every copy, and returns the first observations.
function Env:reset()
    local rows, seats = self._rows, self._count * self._players
    local observations = rows:array("observations", seats * rows.observation_floats)
    check(library.rlcore_env_reset_matches(self:pointer(), self._players, observations))
    return rows:written_observations("observations", seats)
end

-- The slots of the seats that have a move.
function Env:movers()
    local slots = {}
    for copy = 0, self._count - 1 do
        check(library.rlcore_env_get_movers(self:pointer(), copy, self._moving))
        for seat = 0, self._players - 1 do
            if self._moving[seat] ~= 0 then slots[#slots + 1] = copy * self._players + seat end
        end
    end
    return slots
end

-- The names of the fixed opponents that Policy:evaluate() plays against, if there are several players.
function Env:opponents()
    return call.names(function(index) return library.rlcore_env_opponent_name(self:pointer(), index) end)
end

-- Returns the next observations, then what Agent:observe() takes. A copy whose episode ends starts its next at once.
function Env:step(actions)
    local rows, count, seats = self._rows, self._count, self._count * self._players
    local floats = seats * rows.observation_floats
    check(library.rlcore_env_step(self:pointer(), rows:floats("actions", actions, seats, rows.action_floats),
        rows:array("rewards", seats), rows:array("finals", floats), rows:array("ends", count),
        rows:array("observations", floats)))
    return rows:written_observations("observations", seats), rows:list("rewards", seats), rows:list("ends", count),
        rows:written_observations("finals", seats)
end

return Env

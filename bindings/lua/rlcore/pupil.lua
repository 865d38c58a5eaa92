-- The methods that agents and recordings share, whose C functions differ only in that word.
local call = require("rlcore.call")
local Rows = require("rlcore.rows")

local library, check = require("rlcore.c").library, call.check

-- Adds them to a class of either kind.
return function(Pupil)
    local demonstrate = library["rlcore_" .. Pupil.kind .. "_demonstrate"]
    local observe = library["rlcore_" .. Pupil.kind .. "_observe"]

    -- In place of act: someone worth imitating took these actions, a row for each observation row. Observe follows.
    function Pupil:demonstrate(observations, actions, slots)
        local rows = self._rows
        local count = rows:count(observations)
        local seen = rows:observations("observations", observations, count)
        check(demonstrate(self:pointer(), count, rows:slots(slots, count), seen,
            rows:floats("actions", actions, count, rows.action_floats)))
    end

    -- Reports what followed each slot's action. `final_observations` can be nil unless an episode was truncated.
    function Pupil:observe(rewards, ends, final_observations, slots)
        local rows, count = self._rows, Rows.length("rewards", rewards)
        local finals = final_observations and rows:observations("final_observations", final_observations, count) or nil
        check(observe(self:pointer(), count, rows:slots(slots, count), rows:floats("rewards", rewards, count, 1),
            finals, rows:ends(ends, count)))
    end

    return Pupil
end

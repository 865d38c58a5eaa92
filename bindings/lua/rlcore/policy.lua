-- A frozen copy of what an agent needs to act. It takes the best action, unless `sample` is set.
local call = require("rlcore.call")
local Env = require("rlcore.env")
local ffi = require("ffi")

local library, check = require("rlcore.c").library, call.check
local Policy = require("rlcore.decider")("policy")

-- Returns the actions, and a score for every discrete option: Q-values for DQN, otherwise probabilities.
function Policy:act_with_scores(observations, slots)
    local count, which, seen, actions = self:_acting(observations, slots)
    local rows, length = self._rows, count * self._rows.layout.options
    local scores = rows:array("scores", length)
    check(library.rlcore_policy_act_with_scores(self:pointer(), count, which, seen, actions, scores))
    return rows:list("actions", count * rows.action_floats), rows:list("scores", length)
end

-- Plays whole episodes on fresh copies of `env`, and returns their mean return.
function Policy:evaluate(env, episodes, seed)
    local returns, sum = ffi.new("double[?]", call.whole("episodes", episodes, 1, 1e6)), 0
    seed = call.seed(seed)
    check(library.rlcore_policy_evaluate(nil, self:pointer(), Env:pointer_of("env", env), episodes, seed, returns))
    for i = 0, episodes - 1 do sum = sum + returns[i] end
    return sum / episodes
end

function Policy:to_string()
    return call.saved(function(...) return library.rlcore_policy_save_memory(self:pointer(), ...) end)
end

return Policy

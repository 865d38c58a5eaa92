-- A learning agent. You own the loop: act, observe and learn.
local ffi = require("ffi")
local c = require("rlcore.c")
local call = require("rlcore.call")
local Config = require("rlcore.config")
local Context = require("rlcore.context")
local Env = require("rlcore.env")
local Policy = require("rlcore.policy")
local Recording = require("rlcore.recording")
local Rows = require("rlcore.rows")
local Snapshot = require("rlcore.snapshot")

local library, check, limit = c.library, call.check, call.limit
local Agent = require("rlcore.pupil")(require("rlcore.decider")("agent"))
local finished, metric = ffi.new("int32_t[1]"), ffi.new("double[1]")

-- With `env`, the agent gets its spaces. The settings can include `threads` and `device`.
function Agent.new(algorithm, settings, env)
    if type(settings) ~= "table" then call.fail("settings is %s, but must be a table", tostring(settings)) end
    local own, options = {}, {}
    for key, value in pairs(settings) do (Context.keys[key] and options or own)[key] = value end
    local config = Config.new(algorithm, own)
    if env then check(library.rlcore_env_write_spaces(Env:pointer_of("env", env), config:pointer())) end
    local self = Agent.make_with(options, function(context, out)
        return library.rlcore_agent_create(context, config:pointer(), out)
    end)
    config:close()
    return self
end

-- Where it computes: "cpu", or its GPU's name.
function Agent:device()
    return ffi.string(library.rlcore_agent_device(self:pointer()))
end

-- Tells which actions were really taken, between act and observe. They are learned from, and not imitated.
function Agent:override(actions, slots)
    local rows = self._rows
    local count = rows:count_actions(actions)
    check(library.rlcore_agent_override(self:pointer(), count, rows:slots(slots, count),
        rows:floats("actions", actions, count, rows.action_floats)))
end

-- In place of observe, with several `players`: an end for each match, and a reward and a final observation for each of
-- its seats. A seat that has not acted, such as one that you play yourself, is passed over.
function Agent:observe_matches(rewards, ends, final_observations, matches)
    self._players = self._players or self:get("players")
    local rows, count = self._rows, Rows.length("ends", ends)
    local earned = rows:floats("rewards", rewards, count, self._players)
    local finals = final_observations and rows:observations("final_observations", final_observations, #rewards) or nil
    check(library.rlcore_agent_observe_matches(self:pointer(), count, rows:matches(matches, count), earned, finals,
        rows:ends(ends, count)))
end

-- Copies a recording's episodes into the demonstrations.
function Agent:add_recording(recording)
    check(library.rlcore_agent_add_recording(self:pointer(), Recording:pointer_of("recording", recording)))
end

-- Runs the updates that are due, up to either limit (nil for none), and returns how many it finished.
function Agent:learn(max_updates, max_microseconds)
    local updates, microseconds = limit("max_updates", max_updates), limit("max_microseconds", max_microseconds)
    check(library.rlcore_agent_learn(self:pointer(), updates, microseconds, finished))
    return finished[0]
end

function Agent:metric(name)
    check(library.rlcore_agent_metric(self:pointer(), call.text("name", name), metric))
    return metric[0]
end

function Agent:metric_names()
    return call.names(function(index) return library.rlcore_agent_metric_name(self:pointer(), index) end)
end

-- Findings about why this agent may not be learning, a sentence each.
function Agent:advice()
    return call.names(function(index) return library.rlcore_agent_advice(self:pointer(), index) end)
end

-- A frozen copy of the current behaviour.
function Agent:policy()
    return Policy.make(function(out) return library.rlcore_policy_create(nil, self:pointer(), out) end)
end

-- A past self: from 1, the oldest, to the metric `pool_members`. It samples, and its setting `rating` is its strength.
function Agent:policy_from_pool(number)
    local members = self:get("players") > 1 and self:metric("pool_members") or 0
    -- The library says why there are none.
    local index = members > 0 and call.whole("the member's number", number, 1, members) - 1 or 0
    return Policy.make(function(out) return library.rlcore_policy_create_from_pool(nil, self:pointer(), index, out) end)
end

-- Takes a policy's weights and normaliser, to train on from there.
function Agent:adopt(policy)
    check(library.rlcore_agent_adopt_policy(self:pointer(), Policy:pointer_of("policy", policy)))
end

-- Carries what `source` has learned into this fresh agent. The maps list the source's index, from 0 as in C, or -1 for
-- each of this agent's inputs, and for each of its options and continuous values. nil keeps the order, new ones last.
function Agent:transfer(source, observation_map, action_map)
    local layout = self._rows.layout
    local seen = self._rows:map("observation_map", observation_map, layout.values + layout.features)
    local done = self._rows:map("action_map", action_map, layout.options + #self:get("action_low"))
    check(library.rlcore_agent_transfer(self:pointer(), Agent:pointer_of("source", source), seen, done))
end

function Agent:to_string()
    return call.saved(function(...) return library.rlcore_agent_save_memory(self:pointer(), 0, ...) end)
end

-- With false for `replay`, it leaves the replay buffer out.
function Agent:snapshot(replay)
    return Snapshot.new(self, replay == false and c.SAVE_WITHOUT_REPLAY or 0)
end

return Agent

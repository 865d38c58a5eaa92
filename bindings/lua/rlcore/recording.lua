-- Demonstrated episodes, kept apart from any agent. One that has not ended counts as truncated.
local ffi = require("ffi")
local c = require("rlcore.c")
local call = require("rlcore.call")
local Handle = require("rlcore.handle")
local Rows = require("rlcore.rows")

local library, check = c.library, call.check
local Recording = require("rlcore.pupil")(require("rlcore.described")(Handle:extend("recording")))

local SLOTS = 65536
local config_of = {
    agent = library.rlcore_agent_config,
    policy = library.rlcore_policy_config,
    recording = library.rlcore_recording_config,
}

local function make(create)
    local self = Recording:own(create)
    self._rows = Rows.new(library.rlcore_recording_row_sizes, self:pointer(), config_of.recording(self:pointer()))
    self.observation_length, self.action_length = self._rows:row_lengths()
    return self
end

-- An empty recording with the spaces, and their description, of an agent, a policy or another recording.
function Recording.new(like)
    local config = getmetatable(like) and type(like) == "table" and config_of[like.kind]
    if not config then call.fail("like is %s, but must be an rlcore agent, policy or recording", tostring(like)) end
    local self = make(function(out) return library.rlcore_recording_create(nil, config(like:pointer()), out) end)
    self:set_space_description(like:space_description())
    return self
end

function Recording.load(path)
    return make(function(out) return library.rlcore_recording_load(nil, call.text("path", path), out) end)
end

function Recording.from_string(bytes)
    if type(bytes) ~= "string" then call.fail("bytes is a %s, but must be a string", type(bytes)) end
    return make(function(out) return library.rlcore_recording_load_memory(nil, bytes, #bytes, out) end)
end

-- As an agent's.
function Recording:rows(parts)
    return self._rows.layout:build(parts)
end

-- Ends the episodes of `slots`, or of every slot, at their latest observations.
function Recording:reset(slots)
    local count = slots == nil and SLOTS or Rows.length("slots", slots)
    check(library.rlcore_recording_reset(self:pointer(), count, self._rows:slots(slots, count)))
end

-- Returns the number of episodes, and of their steps in all.
function Recording:size()
    local episodes, steps = ffi.new("int32_t[1]"), ffi.new("int64_t[1]")
    check(library.rlcore_recording_size(self:pointer(), episodes, steps))
    return episodes[0], tonumber(steps[0])
end

local function observation_rows(steps, ending)
    return ending == c.END_TRUNCATED and steps + 1 or steps
end

-- Adds a whole episode, with a step for each reward. If `ending` is END_TRUNCATED, it has a final observation too.
function Recording:add_episode(observations, actions, rewards, ending)
    local rows, steps = self._rows, Rows.length("rewards", rewards)
    call.whole("the end", ending, c.END_TERMINATED, c.END_TRUNCATED)
    local seen = rows:observations("observations", observations, observation_rows(steps, ending))
    local taken = rows:floats("actions", actions, steps, rows.action_floats)
    local earned = rows:floats("rewards", rewards, steps, 1)
    check(library.rlcore_recording_add_episode(self:pointer(), steps, seen, taken, earned, ending))
end

-- Returns what add_episode() takes. Episodes count from 1, like the items of a list.
function Recording:episode(number)
    local index = call.whole("the episode's number", number, 1, (self:size())) - 1
    local length, ending = ffi.new("int32_t[1]"), ffi.new("uint8_t[1]")
    check(library.rlcore_recording_episode_size(self:pointer(), index, length, ending))
    local rows, steps = self._rows, length[0]
    local count, floats = observation_rows(steps, ending[0]), steps * rows.action_floats
    check(library.rlcore_recording_read_episode(self:pointer(), index,
        rows:array("observations", count * rows.observation_floats), rows:array("actions", floats),
        rows:array("rewards", steps)))
    return rows:written_observations("observations", count), rows:list("actions", floats), rows:list("rewards", steps),
        ending[0]
end

-- Adds all the episodes of another recording with the same spaces.
function Recording:append(other)
    check(library.rlcore_recording_append(self:pointer(), Recording:pointer_of("other", other)))
end

function Recording:save(path)
    check(library.rlcore_recording_save(self:pointer(), call.text("path", path)))
end

function Recording:to_string()
    return call.saved(function(...) return library.rlcore_recording_save_memory(self:pointer(), ...) end)
end

return Recording

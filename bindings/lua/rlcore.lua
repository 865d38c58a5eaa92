-- rlcore for LuaJIT. Lists are flat and start at 1; slots, matches, discrete actions and a map's entries
-- count from 0.
local c = require("rlcore.c")
local Agent = require("rlcore.agent")
local Env = require("rlcore.env")
local Policy = require("rlcore.policy")
local Recording = require("rlcore.recording")

return {
    version = require("ffi").string(c.library.rlcore_version()),

    agent = Agent.new,
    load_agent = Agent.load,
    agent_from_string = Agent.from_string,
    load_policy = Policy.load,
    policy_from_string = Policy.from_string,
    recording = Recording.new,
    load_recording = Recording.load,
    recording_from_string = Recording.from_string,
    env = Env.new,

    END_NONE = c.END_NONE,
    END_TERMINATED = c.END_TERMINATED,
    END_TRUNCATED = c.END_TRUNCATED,
}

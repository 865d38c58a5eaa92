-- An agent learns to balance eight poles.
local rlcore = require("rlcore")

local env = rlcore.env("CartPole-v1", 8)
local agent = rlcore.agent("ppo", { slots = 8, hidden = { 64, 64 } }, env)

local observations = env:reset()
for _ = 1, 4000 do
    local rewards, ends, finals
    observations, rewards, ends, finals = env:step(agent:act(observations))
    agent:observe(rewards, ends, finals)
    agent:learn() -- or learn(nil, 2000), for 2 ms at most
end

local score = agent:policy():evaluate(env, 20)
print(("The poles stay up for %.0f steps."):format(score))
assert(score >= 400, "the agent did not learn")

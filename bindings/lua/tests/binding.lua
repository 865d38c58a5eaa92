-- Tests the LuaJIT layer. The one argument is a folder to write in.
local ffi = require("ffi")
local c = require("rlcore.c")
local rlcore = require("rlcore")
local suite = require("tests.suite")

local test, refused = suite.test, suite.refused
local path = arg[1] .. "/Spielstände ゲーム"

local function small()
    return rlcore.agent("ppo", { observation_shape = 3, discrete_actions = { 2, 3 }, slots = 4 })
end

test("learns to tell two signs apart, for slots in any order", function()
    local agent = rlcore.agent("dqn", { observation_shape = 1, discrete_actions = 2, slots = 6 })
    for _ = 1, 1500 do
        local actions = agent:act({ -1, 1 }, { 5, 2 })
        agent:observe({ 1 - actions[2], actions[1] }, { 1, 1 }, nil, { 2, 5 })
        agent:learn()
    end
    local actions, scores = agent:policy():act_with_scores({ -1, 1 })
    assert(#actions == 2 and actions[1] == 1 and actions[2] == 0)
    for i, expected in ipairs({ 0, 1, 1, 0 }) do assert(math.abs(scores[i] - expected) < 0.1) end
end)

test("parts go to their places in rows of floats or bytes", function()
    local settings = {
        observation_shape = 1, extra_features = 1, entities = "2x2,1x1", discrete_actions = 2, action_mask = true,
        slots = 2,
    }
    local function parts(observation, entities, mask)
        return { observation = observation, features = { 5 }, entities = entities, mask = mask or { 0, 1 } }
    end
    local agent, lists = rlcore.agent("ppo", settings), { { 1, 2 }, { 3 } }
    local rows = agent:rows({ parts({ 9 }, lists), parts({ 8 }, { {}, {} }, { 1, 0 }) })
    assert(table.concat(rows, " ") == "9 5 1 1 2 0 0 1 3 0 1 8 5 0 0 0 0 0 0 0 1 0")
    assert(table.concat(agent:act(rows)) == "10")
    for words, row in pairs({
        ["entities[2] of row 1 has 2 entries, but has room for 1"] = parts({ 9 }, { {}, { 1, 2 } }),
        ["entities[1] of row 1 has 3 values, but must have whole entries of 2"] = parts({ 9 }, { { 1, 2, 3 }, {} }),
        ["entities[2][1] of row 1 is a table"] = parts({ 9 }, { {}, { { 1 } } }),
        ["entities of row 1 has 1 values, but must have 2"] = parts({ 9 }, { {} }),
        ["observation of row 1 is a nil"] = parts(nil, lists),
        ["row 1 has lists, but can have"] = { lists = lists },
    }) do
        refused(words, agent.rows, agent, { row })
    end
    refused("a table of parts for each row", agent.rows, agent, parts({ 9 }, lists))

    settings.observation_type = "byte"
    local bytes = rlcore.recording(rlcore.agent("ppo", settings)):rows({ parts("A", lists), parts("B", lists) })
    local floats = ffi.string(ffi.new("float[10]", { 5, 1, 1, 2, 0, 0, 1, 3, 0, 1 }), 40)
    assert(bytes == "A\0\0\0" .. floats .. "B\0\0\0" .. floats)
end)

test("a policy takes more room", function()
    local settings = { entities = "2x1", discrete_actions = 2, entity_choices = 0 }
    local agent, parts = rlcore.agent("dqn", settings), { { entities = { { -1, 3 } } } }
    local policy = agent:policy()
    local few = policy:rows(parts)
    local _, before = policy:act_with_scores(few)
    policy:set("Entities", "30x1")
    refused("whole rows of 31", policy.act, policy, few)
    local _, after = policy:act_with_scores(policy:rows(parts))
    assert(policy.observation_length == 31 and #after == 30 and after[1] == before[1] and after[2] == before[2])
    settings.extra_features = 1
    rlcore.agent("dqn", settings):transfer(agent, { -1 })
end)

test("an agent has threads and a device, which last as long as its snapshot", function()
    local settings = { observation_shape = 1, discrete_actions = 2, threads = 2, device = "cpu" }
    local agent = rlcore.agent("dqn", settings)
    local context = agent._context
    for _ = 1, 100 do
        agent:act({ 1 })
        agent:observe({ 1 }, { 1 })
    end
    local snapshot, bytes = agent:snapshot(false), agent:to_string()
    assert(agent:device() == "cpu" and snapshot:step())
    agent:close()
    assert(context.users == 1 and #snapshot:to_string() < #bytes)
    snapshot:save(path)
    snapshot:close()
    assert(context.users == 0 and rlcore.load_agent(path, { threads = 2 }):metric("steps") == 100)
    refused("threads", rlcore.agent_from_string, bytes, { threads = 0 })
    refused("options has slots", rlcore.load_agent, path, { slots = 2 })
    settings.device = "abacus"
    refused("abacus", rlcore.agent, "dqn", settings)
end)

test("an agent says why it is not learning", function()
    local agent = small()
    assert(#agent:advice() == 0)
    for _ = 1, 2100 do
        agent:act({ 0, 0, 0 })
        agent:observe({ 1 }, { 0 })
    end
    assert(agent:advice()[1]:find("^Frozen observations: "))
end)

test("a snapshot is taken between steps, and outlives its agent once complete", function()
    local agent = rlcore.agent("dqn", { observation_shape = 1, discrete_actions = 2 })
    local snapshot, abandoned = agent:snapshot(), agent:snapshot()
    refused("complete", snapshot.save, snapshot, path)
    repeat
        agent:act({ 1 })
        agent:observe({ 1 }, { 1 })
    until snapshot:step(50)
    local expected = agent:to_string()
    agent:close()
    refused("closed", abandoned.step, abandoned)
    snapshot:save(path)
    assert(snapshot:step() and snapshot:to_string() == expected and rlcore.load_agent(path):to_string() == expected)
end)

test("an agent copies what it is shown, live or recorded", function()
    local settings = { observation_shape = 1, discrete_actions = 2, slots = 6 }
    local live, later = rlcore.agent("bc", settings), rlcore.agent("bc", settings)
    local recording = rlcore.recording(live)
    for _ = 1, 100 do
        live:demonstrate({ -1, 1 }, { 1, 0 }, { 5, 0 })
        live:observe({ 0, 0 }, { 1, 1 }, nil, { 0, 5 })
        recording:demonstrate({ -1, 1 }, { 0, 1 })
        recording:observe({ 0, 0 }, { 1, 1 })
    end
    later:add_recording(recording)
    for agent, expected in pairs({ [live] = "10", [later] = "01" }) do
        agent:learn()
        assert(table.concat(agent:policy():act({ -1, 1 })) == expected)
    end
end)

test("only a changed action counts as overridden", function()
    local agent = small()
    refused("slot 3", agent.override, agent, { 0, 0 }, { 3 })
    local actions = agent:act({ 0, 0, 0, 0, 0, 0 }, { 3, 0 })
    actions[3] = 1 - actions[3]
    agent:override(actions, { 3, 0 })
    agent:observe({ 0, 0 }, { 1, 1 }, nil, { 3, 0 })
    assert(agent:metric("overridden_steps") == 1)
end)

test("a transfer follows its maps, whose entries count from 0", function()
    local source = rlcore.agent("dqn", { observation_shape = 2, discrete_actions = 2, seed = 3 })
    local heir = rlcore.agent("dqn", { observation_shape = 2, extra_features = 1, discrete_actions = 3 })
    refused("observation_map has 2 values, but must have 3", heir.transfer, heir, source, { 0, 1 })
    refused("action_map has 0 values, but must have 3", heir.transfer, heir, source, nil, {})
    refused("an entry of action_map is 0.5", heir.transfer, heir, source, nil, { 0.5, 1, -1 })
    refused("is 2, but must be from -1 to 1", heir.transfer, heir, source, { 1, 2, -1 })
    refused("must be an rlcore agent", heir.transfer, heir, source:policy())
    heir:transfer(source, { 1, -1, 0 }, { -1, 1, 0 })
    local _, before = source:policy():act_with_scores({ 0.5, -1 })
    local _, after = heir:policy():act_with_scores({ -1, 7, 0.5 })
    assert(math.abs(before[1] - before[2]) > 1e-4)
    assert(math.abs(after[3] - before[1]) + math.abs(after[2] - before[2]) < 1e-5)
end)

test("a recording gives its episodes back, and grows across runs", function()
    local agent = rlcore.agent("bc", { observation_shape = 4, observation_type = "byte", discrete_actions = 2 })
    local first = rlcore.recording(agent:policy())
    first:add_episode("abcdefgh", { 1 }, { 0.5 }, rlcore.END_TRUNCATED)
    first:save(path)
    local recording = rlcore.load_recording(path)
    recording:append(rlcore.recording_from_string(first:to_string()))
    for _, slots in ipairs({ { 900 }, false }) do
        recording:demonstrate("lost", { 1 }, { 900 })
        recording:reset(slots or nil)
    end
    recording:demonstrate("last", { 0 }, { 900 })
    recording:observe({ 2 }, { rlcore.END_TERMINATED }, nil, { 900 })
    assert(table.concat({ recording:size() }, " ") == "3 3")
    for number, expected in ipairs({ "abcdefgh 1 0.5 2", "abcdefgh 1 0.5 2", "last 0 2 1" }) do
        local observations, actions, rewards, ending = recording:episode(number)
        assert(table.concat({ observations, table.concat(actions), table.concat(rewards), ending }, " ") == expected)
    end
    refused("is 0, but must be a whole number from 1 to 3", recording.episode, recording, 0)
    refused("observation_shape", agent.add_recording, small(), recording)

    local floats = rlcore.recording(small())
    floats:add_episode({ 1, 2, 3, 4, 5, 6 }, { 1, 2, 0, 1 }, { 7, 8 }, rlcore.END_TERMINATED)
    local observations, actions = floats:episode(1)
    assert(table.concat(observations) == "123456" and table.concat(actions) == "1201")
end)

test("errors carry the library's reason", function()
    refused("gamma", rlcore.agent, "ppo", { gama = 0.9 })
    refused("größe %s", rlcore.agent, "größe %s", {})
    refused("Tetris", rlcore.env, "Tetris")
    refused("missing", rlcore.load_policy, path .. "missing")
    local agent = small()
    refused("episode_return", agent.metric, agent, "episode_retrun")
    refused("slot 2", agent.observe, agent, { 0 }, { 0 }, nil, { 2 })
    refused("nan", agent.act, agent, { 0, 0 / 0, 0 })
    assert(#agent:act({ 0, 0, 0 }) == 2, "the agent stays usable")
end)

test("wrong sizes and types never reach the library", function()
    local agent, env, row = small(), rlcore.env("Pendulum-v1", 2), { 0, 0, 0 }
    refused("observations has 2 values, but must have whole rows of 3", agent.act, agent, { 0, 0 })
    refused("observations[2] is a string", agent.act, agent, { 0, "1", 0 })
    refused("observations is a string, but must be a list", agent.act, agent, ("\0"):rep(12))
    refused("slots has 2 values, but must have 1", agent.act, agent, row, { 0, 1 })
    refused("a slot is 0.5", agent.act, agent, row, { 0.5 })
    refused("a slot is 4294967296", agent.reset, agent, { 2 ^ 32 })
    refused("ends has 1 values, but must have 2", agent.observe, agent, { 0, 0 }, { 0 })
    refused("an end is 256", agent.observe, agent, { 0 }, { 256 })
    refused("final_observations has 3 values, but must have 6", agent.observe, agent, { 0, 0 }, { 2, 2 }, row)
    refused("actions has 1 values, but must have 2", env.step, env, { 0 })
    local recording = rlcore.recording(agent)
    for _, pupil in ipairs({ agent, recording }) do
        refused("actions has 1 values, but must have 2", pupil.demonstrate, pupil, row, { 0 })
        refused("slots has 0 values, but must have 1", pupil.demonstrate, pupil, row, { 0, 0 }, {})
    end
    refused("actions has 3 values, but must have whole rows of 2", agent.override, agent, row)
    refused("observations has 3 values, but must have 6", recording.add_episode, recording, row, { 0, 0 }, { 0 }, 2)
    refused("actions has 3 values, but must have 2", recording.add_episode, recording, row, row, { 0 }, 1)
    refused("the end is nil", recording.add_episode, recording, row, { 0, 0 }, { 0 })
    refused("must be an rlcore recording", agent.add_recording, agent, env)
    refused("must be an rlcore agent, policy or recording", rlcore.recording, path)
    refused("max_microseconds is nan", agent.learn, agent, nil, 0 / 0)
    refused("must be an rlcore policy", agent.adopt, agent, env)
    refused("must be an rlcore env", rlcore.agent, "ppo", {}, agent)
    refused("zero byte", agent.save, agent, path .. "\0short")
    refused("settings is nil", rlcore.agent, "ppo")
    refused("hidden has the key width", rlcore.agent, "ppo", { hidden = { width = 64 } }, env)
    refused("hidden has the key 3", rlcore.agent, "ppo", { hidden = { 64, nil, 64 } }, env)
    refused("bytes is a nil", rlcore.agent_from_string)
    assert(agent:metric("steps") == 0 and #agent:act({}) == 0)
end)

test("reset frees some slots or all, of an agent or a policy", function()
    local agent, row = small(), { 0, 0, 0 }
    for _, slots in ipairs({ { 3 }, false }) do
        agent:act(row, { 3 })
        refused("slot 3", agent.act, agent, row, { 3 })
        agent:reset(slots or nil)
    end
    agent:act(row, { 3 })
    local policy = agent:policy()
    policy:reset()
    refused("4", policy.reset, policy, { 4 })
end)

test("a limit of zero or less does no work, and a huge one is none", function()
    local agent = rlcore.agent("ppo", { observation_shape = 1, discrete_actions = 2, rollout_steps = 8 })
    for _ = 1, 9 do agent:observe(agent:act({ 1 }), { rlcore.END_TERMINATED }) end
    assert(agent:learn(0) == 0 and agent:learn(nil, -2 ^ 40) == 0 and agent:learn(1, math.huge) == 1)
    local due = agent:metric("due_updates")
    assert(due > 0 and agent:learn(2 ^ 32) == due)
end)

test("bytes are observed as strings", function()
    local agent = rlcore.agent("ppo", { observation_shape = 6, observation_type = "byte", discrete_actions = 2 })
    assert(agent.observation_length == 8 and agent.action_length == 1)
    refused("must be a string", agent.act, agent, { 0, 0 })
    assert(#agent:act("abcdef\0\0") == 1)
    refused("final_observations has 6 values", agent.observe, agent, { 1 }, { rlcore.END_TRUNCATED }, "abcdef")
    agent:observe({ 1 }, { rlcore.END_TRUNCATED }, "abcdef\0\0")
    assert(agent:metric("episodes") == 1)
end)

local NIM = { observation_shape = 5, discrete_actions = 2, players = 2, slots = 16, hidden = { 16 } }

local function pile(stones)
    local row = { 0, 0, 0, 0, 0 }
    row[stones] = 1
    return row
end

test("learns Nim against itself, and hands out past selves that temperature weakens", function()
    -- Each takes one or two of up to five stones, and the last stone wins.
    local agent = rlcore.agent("ppo", NIM)
    for game = 0, 20000 do
        local match, stones, seat = game % 8, game % 5 + 1, 0
        while stones > 0 do
            stones = stones - 1 - agent:act(pile(stones), { 2 * match + seat })[1]
            local won = stones > 0 and 0 or 1 - 2 * seat
            agent:observe_matches({ won, -won }, { math.abs(won) }, nil, { match })
            seat = 1 - seat
        end
        agent:learn()
    end
    local function wins(policy)
        local count = 0
        for _ = 1, 200 do count = count + 1 - policy:act(pile(4))[1] + policy:act(pile(5))[1] end
        return count / 400
    end
    local members = agent:metric("pool_members")
    local newest = agent:policy_from_pool(members)
    assert(wins(agent:policy()) == 1 and wins(newest) > 0.8)
    assert(newest:get("rating") > agent:policy_from_pool(1):get("rating"))
    newest:set("temperature", 100)
    assert(wins(newest) < 0.65)
    for _, number in ipairs({ 0, members + 1, 1.5, "1" }) do
        refused("from 1 to", agent.policy_from_pool, agent, number)
    end
end)

test("a built-in game has a row for each seat", function()
    local env = rlcore.env("TicTacToe-v0", 3)
    local agent = rlcore.agent("ppo", { slots = 3 * env.players }, env)
    local seen, moves, length = env:reset(), { 0, 0, 0, 0, 0, 0 }, agent.observation_length
    for _ = 1, 9 do
        for _, slot in ipairs(env:movers()) do
            moves[slot + 1] = agent:act({ unpack(seen, slot * length + 1, (slot + 1) * length) }, { slot })[1]
        end
        local rewards, ends, finals
        seen, rewards, ends, finals = env:step(moves)
        agent:observe_matches(rewards, ends, finals)
    end
    assert(agent:metric("episodes") == 6 and env:opponents()[1] == "random")
    refused("actions has 3 values, but must have 6", env.step, env, { 0, 0, 0 })
end)

test("a match's lists are checked", function()
    local agent, alone, cut = rlcore.agent("ppo", NIM), small(), { rlcore.END_TRUNCATED }
    agent:act(pile(5), { 1 })
    refused("rewards has 1 values, but must have 2", agent.observe_matches, agent, { 1 }, { 0 })
    refused("ends is a nil", agent.observe_matches, agent, { 1, 1 })
    refused("matches has 0 values", agent.observe_matches, agent, { 1, 1 }, { 0 }, nil, {})
    refused("matches[0] is 8", agent.observe_matches, agent, { 1, 1 }, { 0 }, nil, { 8 })
    refused("final_observations has 5 values, but must have 10", agent.observe_matches, agent, { 1, 1 }, cut, pile(1))
    refused("observe_matches", agent.observe, agent, { 1 }, { 0 }, nil, { 1 })
    agent:observe_matches({ 0, 1 }, cut, { 0, 0, 0, 0, 0, 1, 0, 0, 0, 0 })
    assert(agent:metric("episodes") == 1)
    refused("players is 1", alone.observe_matches, alone, { 1 }, { 0 })
    refused("players is 1", alone.policy_from_pool, alone, 1)
end)

test("a recording keeps what its spaces mean, and is refused where they mean something else", function()
    local agent, other = small(), small()
    agent:set_space_description("x, y, höhe")
    other:set_space_description("x, y, speed")
    local recording = rlcore.recording_from_string(rlcore.recording(agent:policy()):to_string())
    assert(recording:space_description() == "x, y, höhe")
    refused("speed", other.add_recording, other, recording)
    refused("must be a string", recording.set_space_description, recording)
    recording:set_space_description("")
    other:add_recording(recording)
end)

test("settings come back as they went in", function()
    local agent = small()
    agent:set("learning_rate", 1 / 3)
    agent:set("total_steps", 1e15)
    assert(math.abs(agent:get("learning_rate") - 1 / 3) < 1e-7 and agent:get("total_steps") == 1e15)
    assert(agent:get("discrete_actions")[2] == 3 and agent:get("layer_norm") == false)
    assert(agent:get("activation") == "tanh")
    suite.holds(table.concat(agent:metric_names(), " "), "entropy")
    assert(rlcore.version == ("%d.%d.%d"):format(c.VERSION_MAJOR, c.VERSION_MINOR, c.VERSION_PATCH))
end)

test("a seed is exact or refused", function()
    local odd, policy = "9007199254740993", small():policy()
    for _, seed in ipairs({ odd, 9007199254740993ULL, 9007199254740993LL }) do
        assert(rlcore.agent("ppo", { seed = seed }, rlcore.env("CartPole-v1")):get("seed") == odd)
    end
    policy:set("seed", 2 ^ 53 - 1)
    assert(policy:get("seed") == 2 ^ 53 - 1)
    refused("exact only below 2^53", policy.set, policy, "Seed", 2 ^ 53 + 1)
    refused("exact only below 2^53", rlcore.agent, "ppo", { seed = 12345678901234567 })

    local function start(seed) return rlcore.env("CartPole-v1", 1, seed):reset()[1] end
    assert(start(odd) == start(9007199254740993ULL) and start(odd) ~= start("9007199254740992"))
    assert(start(7) == start("7") and start("18446744073709551615") == start(0ULL - 1))
    refused("exact only below 2^53", start, 2 ^ 53)
    for _, seed in ipairs({ "18446744073709551616", -1LL, "1.000", "" }) do refused("2^64 - 1", start, seed) end
    local env = rlcore.env("Pendulum-v1")
    policy = rlcore.agent("ppo", {}, env):policy()
    assert(policy:evaluate(env, 1, odd) ~= policy:evaluate(env, 1, "9007199254740992"))
    refused("exact only below 2^53", policy.evaluate, policy, env, 1, 2 ^ 53)
end)

test("saves to files and to strings", function()
    local agent = rlcore.agent("sac", { seed = 7 }, rlcore.env("Pendulum-v1"))
    local policy, bytes = agent:policy(), agent:to_string()
    agent:save(path)
    assert(rlcore.load_agent(path):to_string() == bytes and rlcore.agent_from_string(bytes):to_string() == bytes)
    policy:save(path)
    assert(rlcore.load_policy(path):weights_hash() == policy:weights_hash() and #policy:weights_hash() == 16)

    local heir = rlcore.agent("sac", {}, rlcore.env("Pendulum-v1"))
    assert(heir:policy():weights_hash() ~= policy:weights_hash())
    heir:adopt(rlcore.policy_from_string(policy:to_string()))
    assert(heir:policy():weights_hash() == policy:weights_hash())
    refused("checksum", rlcore.agent_from_string, bytes:sub(1, -5) .. "oops")
end)

ffi.cdef([[
    struct mallinfo2 { size_t arena, others[3], mapped, unused[2], in_use, rest[2]; };
    struct mallinfo2 mallinfo2(void);
]])

local function heap_megabytes()
    local heap = ffi.C.mallinfo2()
    return tonumber(heap.in_use + heap.mapped) / 1e6
end

test("closing frees an agent, and so does collecting it", function()
    collectgarbage()
    local settings, before = { observation_shape = 100, discrete_actions = 2, replay_size = 30000 }, heap_megabytes()
    local agents = { rlcore.agent("dqn", settings), rlcore.agent("dqn", settings) }
    local each = (heap_megabytes() - before) / 2
    assert(each > 10)
    agents[1]:close()
    agents[1]:close()
    refused("this agent is closed", agents[1].learn, agents[1])
    assert(heap_megabytes() < before + each + 1)
    agents[1], agents[2] = nil, nil
    collectgarbage()
    assert(heap_megabytes() < before + 1)
end)

test("every declaration is in the library", function()
    local count = 0
    for line in io.lines(assert(package.searchpath("rlcore.c", package.path))) do
        local name = line:match("[ *](rlcore_[%w_]+)%(")
        count = count + (name and c.library[name] and 1 or 0)
    end
    assert(count > 100)
end)

os.exit(suite.run(), true)

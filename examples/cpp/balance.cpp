// An agent learns CartPole from C++, with no destroy call and no status in sight. Arguments are settings: gamma=0.9.
#include "handles.hpp"

#include <array>
#include <iostream>
#include <numeric>
#include <string>

constexpr int32_t copies = 8;
using observation = std::array<float, 4>;

static void train(rlcore_agent *agent, rlcore_env *env)
{
    std::array<observation, copies> observations{}, finals{};
    std::array<float, copies> actions{}, rewards{};
    std::array<uint8_t, copies> ends{};
    rl::check(rlcore_env_reset(env, observations.data()));
    for (int step = 0; step < 4000; step++) {
        rl::check(rlcore_agent_act(agent, copies, nullptr, observations.data(), actions.data()));
        rl::check(
            rlcore_env_step(env, actions.data(), rewards.data(), finals.data(), ends.data(), observations.data()));
        rl::check(rlcore_agent_observe(agent, copies, nullptr, rewards.data(), finals.data(), ends.data()));
        rl::check(rlcore_agent_learn(agent, RLCORE_NO_LIMIT, RLCORE_NO_LIMIT, nullptr));
    }
}

static double score(const rlcore_agent *agent, const rlcore_env *env)
{
    const auto policy = rl::make<rlcore_policy>(rlcore_policy_create, nullptr, agent);
    std::array<double, 20> returns{};
    rl::check(rlcore_policy_evaluate(nullptr, policy.get(), env, returns.size(), 1, returns.data()));
    return std::accumulate(returns.begin(), returns.end(), 0.0) / returns.size();
}

int main(int argc, char **argv)
{
    try {
        const auto env = rl::make<rlcore_env>(rlcore_env_create, nullptr, "CartPole-v1", copies, 0);
        const auto config = rl::make<rlcore_config>(rlcore_config_create, nullptr, "ppo");
        for (int i = 1; i < argc; i++) rl::check(rlcore_config_set_many(config.get(), argv[i]));
        rl::check(rlcore_config_set(config.get(), "slots", std::to_string(copies).c_str()));
        rl::check(rlcore_env_write_spaces(env.get(), config.get()));
        const auto agent = rl::make<rlcore_agent>(rlcore_agent_create, nullptr, config.get());

        train(agent.get(), env.get());
        const double steps = score(agent.get(), env.get());
        std::cout << "The pole stays up for " << steps << " steps.\n";
        return steps < 400;
    } catch (const rl::error &error) {
        std::cerr << "rl::error " << error.status << ": " << error.what() << '\n';
        return 2;
    }
}

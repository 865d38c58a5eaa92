// One of the Pendulum benchmarks on RLtools, chosen by -DBENCH_SAC, -DBENCH_TD3 or -DBENCH_PPO.
// Takes a seed, and prints a line of JSON.

// RLtools needs its headers in this order. Without nn/operations_cpu_mux.h its layers never reach the BLAS.
// clang-format off
#include <rl_tools/operations/cpu_mux.h>
#include <rl_tools/nn/optimizers/adam/instance/operations_generic.h>
#include <rl_tools/nn/operations_cpu_mux.h>
#include <rl_tools/nn/layers/sample_and_squash/operations_generic.h>
#include <rl_tools/nn/layers/standardize/operations_generic.h>
#include <rl_tools/nn/layers/td3_sampling/operations_generic.h>
#include <rl_tools/rl/environments/pendulum/operations_cpu.h>
#include <rl_tools/nn_models/mlp_unconditional_stddev/operations_generic.h>
#include <rl_tools/nn_models/mlp/operations_generic.h>
#include <rl_tools/nn_models/sequential/operations_generic.h>
#include <rl_tools/nn/optimizers/adam/operations_generic.h>
#if defined(BENCH_SAC)
#include <rl_tools/rl/algorithms/sac/loop/core/config.h>
#include <rl_tools/rl/algorithms/sac/loop/core/operations_generic.h>
#elif defined(BENCH_TD3)
#include <rl_tools/rl/algorithms/td3/loop/core/config.h>
#include <rl_tools/rl/algorithms/td3/loop/core/operations_generic.h>
#else
#include <rl_tools/rl/algorithms/ppo/loop/core/config.h>
#include <rl_tools/rl/algorithms/ppo/loop/core/operations_generic.h>
#endif
// clang-format on

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <memory>
#include <string>

namespace rlt = rl_tools;
namespace algorithms = rlt::rl::algorithms;

using Device = rlt::devices::DEVICE_FACTORY<>;
using Index = Device::index_t;
using Random = Device::SPEC::RANDOM::ENGINE<>;
using Types = rlt::numeric_types::Policy<float>;
using Pendulum = rlt::rl::environments::Pendulum<rlt::rl::environments::pendulum::Specification<float, Index>>;

// Whatever is not set here already has the benchmark's value.
#if defined(BENCH_SAC)
struct Settings : algorithms::sac::loop::core::DefaultParameters<Types, Index, Pendulum> {
    struct SAC_PARAMETERS : algorithms::sac::DefaultParameters<Types, Index, 1> {
        static constexpr Index ACTOR_BATCH_SIZE = 100, CRITIC_BATCH_SIZE = 100;
    };
};
using Loop = algorithms::sac::loop::core::Config<Types, Index, Random, Pendulum, Settings>;
#elif defined(BENCH_TD3)
using Loop = algorithms::td3::loop::core::Config<Types, Index, Random, Pendulum>;
#else
struct Settings : algorithms::ppo::loop::core::DefaultParameters<Types, Index, Pendulum> {
    static constexpr Index N_ENVIRONMENTS = 4, ON_POLICY_RUNNER_STEPS_PER_ENV = 1024, DATASET_SIZE = 4096;
    static constexpr Index BATCH_SIZE = 256, EPISODE_STEP_LIMIT = 200;
    static constexpr Index STEP_LIMIT = 74; // it runs one round more
    struct PPO_PARAMETERS : algorithms::ppo::DefaultParameters<Types, Index, BATCH_SIZE> {
        static constexpr Index N_EPOCHS = 2;
        static constexpr float GAMMA = 0.9F, INITIAL_ACTION_STD = 2, ACTION_ENTROPY_COEFFICIENT = 0;
    };
};
using Loop = algorithms::ppo::loop::core::Config<Types, Index, Random, Pendulum, Settings>;
#endif

using Training = Loop::State<Loop>;
using Actor = std::remove_reference_t<decltype(rlt::get_actor(std::declval<Training &>()))>;
using Network = Actor::CHANGE_BATCH_SIZE<Index, 1>::CHANGE_CAPABILITY<rlt::nn::capability::Forward<>>;
template <Index Size>
using Row = rlt::Tensor<rlt::tensor::Specification<float, Index, rlt::tensor::Shape<Index, 1, Size>, false>>;

struct Policy {
    Device &device;
    Random &random;
    Network network;
    Network::State<> state;
    Network::Buffer<> buffer;
    Row<3> observation;
    Row<1> action;

    void act()
    {
        rlt::evaluate_step(device, network, observation, state, action, buffer, random,
                           rlt::Mode<rlt::mode::Evaluation<>>{});
    }
};

static double seconds()
{
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

static double mean_return(Policy &policy)
{
    constexpr int episodes = 100, steps = 200;
    Pendulum env;
    Pendulum::Parameters parameters;
    auto observation = rlt::matrix_view(policy.device, policy.observation);
    auto action = rlt::matrix_view(policy.device, policy.action);
    double total = 0;
    for (int episode = 0; episode < episodes; episode++) {
        Pendulum::State now, next;
        rlt::sample_initial_state(policy.device, env, parameters, now, policy.random);
        for (int step = 0; step < steps; step++, now = next) {
            rlt::observe(policy.device, env, parameters, now, Pendulum::Observation{}, observation, policy.random);
            policy.act();
            rlt::set(action, 0, 0, std::clamp(rlt::get(action, 0, 0), -1.0F, 1.0F));
            rlt::step(policy.device, env, parameters, now, action, next, policy.random);
            total += rlt::reward(policy.device, env, parameters, now, action, next, policy.random);
        }
    }
    return total / episodes;
}

// On scattered states. Each action feeds the next observation, so that none can be dropped or overlap with another.
static double seconds_per_action(Policy &policy)
{
    constexpr int actions = 500000, count = 4096;
    static float states[count][3];
    for (int i = 0; i < count; i++) {
        states[i][0] = static_cast<float>(std::cos(i * i));
        states[i][1] = static_cast<float>(std::sin(i * i));
        states[i][2] = static_cast<float>(6 * std::sin(0.7 * i * i));
    }
    const double start = seconds();
    for (int i = 0; i < actions; i++) {
        const float *state = states[i % count];
        rlt::set(policy.device, policy.observation, state[0], 0, 0);
        rlt::set(policy.device, policy.observation, state[1], 0, 1);
        rlt::set(policy.device, policy.observation, state[2] + rlt::get(policy.device, policy.action, 0, 0), 0, 2);
        policy.act();
    }
    return (seconds() - start) / actions;
}

int main(int argc, char **argv)
{
    const Index seed = argc > 1 ? std::stoul(argv[1]) : 0;
    Device device;
    const auto training = std::make_unique<Training>();
    rlt::malloc(device, *training);
    rlt::init(device, *training, seed);
    const double start = seconds();
    while (!rlt::step(device, *training)) continue;
    const double train_seconds = seconds() - start;

    Policy policy{device, training->rng};
    rlt::malloc(device, policy.network);
    rlt::malloc(device, policy.state);
    rlt::malloc(device, policy.buffer);
    rlt::copy(device, device, rlt::get_actor(*training), policy.network);
    const double score = mean_return(policy), action_seconds = seconds_per_action(policy);
    std::printf("{\"train_seconds\": %g, \"eval_return\": %g, \"action_seconds\": %g, \"last_action\": %g}\n",
                train_seconds, score, action_seconds, rlt::get(device, policy.action, 0, 0));
}

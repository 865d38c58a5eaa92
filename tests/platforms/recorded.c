/* Trains agents on fixed inputs, through the shared library, and prints hashes for check.sh to compare.
 *
 * Usage: recorded train|resume KERNELS THREADS
 *
 * `train` saves each agent halfway, in the current folder. `resume` starts from those files, and prints the same. */
#include "../guest/guest.h"

#include <inttypes.h>
#include <stdbool.h>
#include <string.h>

enum { SLOTS = 4, HALF = 24, MOST_ROW_BYTES = 256, MOST_ACTIONS = 3 };

#define DISCRETE "discrete_actions=3 "
#define CONTINUOUS "action_low=-1,2 action_high=1,6 "
#define REPLAY "warmup_steps=24 batch_size=19 replay_size=100 update_interval=8 "
#define ROLLOUT "rollout_steps=32 batch_size=16 epochs=2 "
#define UNROLLS "unroll_length=5 unrolls_per_update=3 "
#define EPISODES "episodes_per_update=3 max_episode_steps=100 "
#define NORMALISED "normalise_observations=true normalise_rewards=true "
#define PIXELS "observation_shape=2,9,9 observation_type=byte frame_stack=2 "

typedef struct scenario {
    const char *name, *algorithm, *settings;
    bool threaded; /* and wide enough to share out its work */
} scenario;

static const scenario scenarios[] = {
    {"dqn", "dqn", DISCRETE REPLAY, false},
    {"ddpg", "ddpg", CONTINUOUS REPLAY "noise_type=ornstein_uhlenbeck", false},
    {"td3", "td3", CONTINUOUS REPLAY "layer_norm=true", false},
    {"sac", "sac", CONTINUOUS REPLAY, false},
    {"reinforce", "reinforce", DISCRETE EPISODES, false},
    {"vpg", "vpg", CONTINUOUS EPISODES, false},
    {"ppo", "ppo", DISCRETE CONTINUOUS ROLLOUT NORMALISED, false},
    {"impala", "impala", DISCRETE UNROLLS "optimizer=rmsprop", false},
    {"prioritised", "dqn", DISCRETE REPLAY NORMALISED "prioritised_replay=true dueling=true n_step=3", false},
    {"pixels", "dqn", DISCRETE REPLAY PIXELS "update_interval=24 torso=17x3p,5x3s2", false},
    {"winograd", "pqn", DISCRETE PIXELS ROLLOUT "torso=16x3p,16x3p", false},
    {"lstm", "ppo", DISCRETE ROLLOUT "lstm_size=18", false},
    {"pooling", "dqn", DISCRETE REPLAY "entities=9x3,2x7", false},
    {"attention", "ppo", DISCRETE ROLLOUT "entities=20x2 entity_width=18 entity_attention=2", false},
    {"threads", "td3", CONTINUOUS REPLAY "hidden=130,100 batch_size=48 update_interval=40", true},
};

static void fill_slots(uint64_t *state, const rlcore_agent *agent, int32_t row_floats, float *rows)
{
    char entities[RLCORE_TEXT_CAPACITY];
    check(rlcore_config_get(rlcore_agent_config(agent), "entities", entities, sizeof entities));
    for (int32_t slot = 0; slot < SLOTS; slot++, rows += row_floats) {
        fill(state, row_floats, rows);
        fill_counts(state, entities, rows + row_floats);
    }
}

/* Plays one half of the recording. Returns a hash of the actions. */
static uint64_t play(rlcore_agent *agent, uint64_t half)
{
    int32_t row_bytes, action_floats, updates = 0;
    check(rlcore_agent_row_sizes(agent, &row_bytes, &action_floats));
    uint64_t state = half, trace = 0;
    for (int32_t frame = 0; frame < HALF; frame++) {
        float rows[SLOTS * MOST_ROW_BYTES / 4], actions[SLOTS * MOST_ACTIONS], rewards[SLOTS];
        fill_slots(&state, agent, row_bytes / 4, rows);
        check(rlcore_agent_act(agent, SLOTS, NULL, rows, actions));
        for (size_t i = 0; i < sizeof(float) * SLOTS * action_floats; i++)
            trace = trace * 1000003 + ((uint8_t *)actions)[i];

        uint8_t ends[SLOTS];
        for (int32_t i = 0; i < SLOTS; i++) {
            const uint32_t draw = next_number(&state) % 14;
            ends[i] = (uint8_t)(draw <= RLCORE_END_TRUNCATED ? draw : RLCORE_END_NONE);
        }
        fill(&state, SLOTS, rewards);
        fill_slots(&state, agent, row_bytes / 4, rows);
        check(rlcore_agent_observe(agent, SLOTS, NULL, rewards, rows, ends));
        int32_t run;
        check(rlcore_agent_learn(agent, RLCORE_NO_LIMIT, RLCORE_NO_LIMIT, &run));
        updates += run;
    }
    if (updates) return trace;
    (void)fprintf(stderr, "recorded: %s learnt nothing\n", rlcore_config_kind(rlcore_agent_config(agent)));
    exit(1);
}

static rlcore_agent *train_halfway(rlcore_context *context, const scenario *s)
{
    rlcore_config *config;
    rlcore_agent *agent;
    check(rlcore_config_create(context, s->algorithm, &config));
    check(rlcore_config_set_many(config, "observation_shape=5 slots=4 hidden=37,18 seed=7 total_steps=400"));
    check(rlcore_config_set_many(config, s->settings));
    check(rlcore_agent_create(context, config, &agent));
    rlcore_config_destroy(config);
    play(agent, 1);
    return agent;
}

static void run(const scenario *s, bool resumes, const char *kernels, const char *threads)
{
    rlcore_context *context;
    check(rlcore_context_create(NULL, &context));
    check(rlcore_context_set(context, "kernels", kernels));
    if (s->threaded) check(rlcore_context_set(context, "threads", threads));

    /* Characters of two, three and four bytes, which every platform must turn into the same name. */
    char path[100];
    (void)snprintf(path, sizeof path, "%s-\xC3\xA9\xE4\xB8\x96\xF0\x9F\x8E\xB2.safetensors", s->name);
    rlcore_agent *agent = resumes ? NULL : train_halfway(context, s);
    check(resumes ? rlcore_agent_load(context, path, &agent) : rlcore_agent_save(agent, path));

    uint64_t halfway, last;
    check(rlcore_agent_weights_hash(agent, &halfway));
    const uint64_t actions = play(agent, 2);
    check(rlcore_agent_weights_hash(agent, &last));
    printf("%-12s halfway %016" PRIx64 "  actions %016" PRIx64 "  weights %016" PRIx64 "\n", s->name, halfway, actions,
           last);
    rlcore_agent_destroy(agent);
    rlcore_context_destroy(context);
}

int main(int count, char **arguments)
{
    if (count != 4) {
        (void)fprintf(stderr, "Usage: recorded train|resume KERNELS THREADS\n");
        return 2;
    }
    for (size_t i = 0; i < sizeof scenarios / sizeof *scenarios; i++)
        run(&scenarios[i], !strcmp(arguments[1], "resume"), arguments[2], arguments[3]);
    return 0;
}

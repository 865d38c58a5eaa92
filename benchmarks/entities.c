/* Times one action on lists of entities beside one of a plain 64 x 64 policy, and prints JSON.
 * Usage: bench_entities [ROUNDS] */
#include "timing.h"

#include "base/maths.h"
#include "base/random.h"

#include <stdio.h>
#include <stdlib.h>

enum { ROWS = 256, OWN = 2, ENTRIES = 20 };

typedef struct actor {
    const char *name, *settings;
    int32_t row_floats;
    rlcore_policy *policy;
    float *rows;
} actor;

static void prepare(actor *self)
{
    rlcore_config *config;
    rlcore_agent *agent;
    int32_t row_bytes, action_floats;
    require(rlcore_config_create(NULL, "ppo", &config));
    require(rlcore_config_set_many(config, "observation_shape=2 discrete_actions=9 hidden=64,64"));
    require(rlcore_config_set_many(config, self->settings));
    require(rlcore_agent_create(NULL, config, &agent));
    require(rlcore_policy_create(NULL, agent, &self->policy));
    require(rlcore_policy_row_sizes(self->policy, &row_bytes, &action_floats));
    rlcore_agent_destroy(agent);
    rlcore_config_destroy(config);

    self->row_floats = row_bytes / 4;
    self->rows = calloc(ROWS, (size_t)row_bytes);
    if (!self->rows) exit(1);
    rlc_random random = rlc_random_seeded(1, 0);
    for (int32_t i = 0; i < ROWS * self->row_floats; i++)
        self->rows[i] = i % self->row_floats == OWN ? ENTRIES : 2 * rlc_random_float(&random) - 1;
}

static void act(void *user, int32_t repeats)
{
    const actor *self = user;
    float action;
    for (int64_t i = 0; i < repeats; i++)
        require(rlcore_policy_act(self->policy, 1, NULL, self->rows + i % ROWS * self->row_floats, &action));
}

int main(int argc, char **argv)
{
    actor actors[] = {
        {.name = "plain", .settings = ""},
        {.name = "room_20", .settings = "entities=20x3"},
        {.name = "room_200", .settings = "entities=200x3"},
        {.name = "attention", .settings = "entities=20x3 entity_attention=2"},
        {.name = "choice_20", .settings = "entities=20x3 entity_choices=0 discrete_actions=20"},
        {.name = "choice_200", .settings = "entities=200x3 entity_choices=0 discrete_actions=200"},
    };
    timed_job jobs[RLC_COUNT_OF(actors)];
    for (int32_t i = 0; i < RLC_COUNT_OF(actors); i++) {
        prepare(&actors[i]);
        jobs[i] = (timed_job){.run = act, .user = &actors[i]};
    }
    time_in_turn(jobs, RLC_COUNT_OF(actors), rounds_argument(argc, argv, 301));
    for (int32_t i = 0; i < RLC_COUNT_OF(actors); i++) {
        printf("%s\"%s\": %.3g", i ? ", " : "{", actors[i].name, jobs[i].seconds);
        rlcore_policy_destroy(actors[i].policy);
        free(actors[i].rows);
    }
    puts("}");
    return 0;
}

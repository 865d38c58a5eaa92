/* The fake host: it uses an agent as unevenly as a game would, on seeded random observations and rewards, and plays the
 * same in any floating-point mode. The kept files record what host_play() leads to, so its draws must not change. */
#ifndef TESTS_HOST_HOST_H
#define TESTS_HOST_HOST_H

#include "base/random.h"

/* The most slots, and the most that host_play() uses. */
#define HOST_MOST_SLOTS 4
#define HOST_SLOTS 3
#define HOST_ROW_FLOATS 256

/* Plain data, so that it can be written to a file beside a checkpoint. */
typedef struct fake_host {
    rlc_random random;
    enum { IDLE, ACTED, OBSERVED } phases[HOST_MOST_SLOTS];
    int32_t ages[HOST_MOST_SLOTS];
    uint64_t trace; /* a hash of every action so far */
} fake_host;

fake_host host_start(uint64_t seed);

/* Starts with an agent whose slots may be in mid-episode, by observing each. */
fake_host host_join(uint64_t seed, rlcore_agent *agent);

/* An agent whose demonstration_size is this or less gets demonstrations and overrides too, and so does bc. */
#define HOST_TAUGHT_SIZE 50

/* One call each. The first hands back the rows that it showed, and the actions. */
rlcore_status host_act(fake_host *h, rlcore_agent *agent, int32_t count, const int32_t *slots, float *rows,
                       float *actions);
rlcore_status host_observe(fake_host *h, rlcore_agent *agent, int32_t count, const int32_t *slots);
rlcore_status host_reset(fake_host *h, rlcore_agent *agent, int32_t slot);

/* Makes `calls` calls of act, observe, learn, reset and set, and stops at the first that fails. */
rlcore_status host_play(fake_host *h, rlcore_agent *agent, int32_t calls);

/* Has slot 0 of a policy act `calls` times, and keeps the last action row in `action` [HOST_ROW_FLOATS]. */
rlcore_status host_play_policy(fake_host *h, rlcore_policy *policy, int32_t calls, float *action);

/* Fills `actions` [count] with valid ones for `rows`. */
void host_actions(fake_host *h, const rlcore_agent *agent, int32_t count, const float *rows, float *actions);

/* Fills `rows` [count] with valid observations. */
void host_observations(fake_host *h, const rlcore_config *config, int32_t row_bytes, int32_t count, float *rows);

#endif

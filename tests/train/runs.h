/* Small runs for the trainer's tests, and an environment whose returns a test can dictate. */
#ifndef TESTS_TRAIN_RUNS_H
#define TESTS_TRAIN_RUNS_H

#include "support/checks.h"

#include <stdatomic.h>

/* Settings that make `algorithm` update within a few hundred steps, with tiny networks, and then `more`. */
rlcore_config *small_agent(const char *algorithm, const char *more);
rlcore_config *trainer_settings(const char *pairs);

/* With NULL for `env`, on a built-in environment that suits the algorithm and whose episodes are short. */
rlcore_trainer *small_trainer(const char *algorithm, const char *agent_pairs, const char *trainer_pairs,
                              const rlcore_env *env);

double metric(const rlcore_trainer *trainer, const char *name);
double agent_metric(const rlcore_trainer *trainer, const char *name);
uint64_t agent_hash(const rlcore_agent *agent);
uint64_t policy_hash(const rlcore_policy *policy);

/* Runs to the end, which must be `outcome`. */
void run_to(rlcore_trainer *trainer, const char *outcome);

/* An rlcore_progress that cancels once the int that it is given has counted down to 0. */
int32_t cancel_on_call(void *calls_left, const rlcore_trainer *trainer);

/* Its episodes last `length` steps, or from 1 to 5 by their seed if that is 0, whatever the actions. Every step pays 1,
 * or what `pay` says. It has no state to save. */
typedef struct scripted {
    int32_t length;
    float (*pay)(struct scripted *script, int32_t copy); /* copies are numbered in the order of their creation */
    int64_t fail_step;                                   /* the number of the step that fails, from 1; 0 for none */
    int32_t step_microseconds;
    void *user;
    atomic_int copies;
    atomic_llong steps;
} scripted;

rlcore_env *scripted_env(scripted *script);

#endif

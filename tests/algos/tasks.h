/* Tiny tasks that each need one thing of an agent. A perfect episode returns about 1, and a blind one about 0. */
#ifndef TESTS_ALGOS_TASKS_H
#define TESTS_ALGOS_TASKS_H

#include "host/harness.h"

/* A task with no actions in its spaces takes either of these, as a push from -1 to 1. */
#define PUSH_BY_CHOICE "discrete_actions=2"
#define PUSH_BY_AMOUNT "action_low=2 action_high=6"

typedef struct episode episode;

typedef struct task {
    const char *spaces;
    void (*show)(const episode *state, float *row);
    uint8_t (*step)(episode *state, const float *action, float *reward);
} task;

/* Steer to the middle for eight steps, with the controls reversed in half of the episodes. */
extern const task steering;

/* Take 0.25 now, or walk to a room that pays 0.75. A time limit always strikes on the way in; other episodes start in
 * the room. Only the choice scores in an evaluation: 1 for walking. The second reports that limit as death, and scores
 * 1 for staying. */
extern const task time_limit, time_limit_as_death;

/* Pick the best of the allowed doors, name a sign, and aim between 2 and 6. */
extern const task doors;

/* Repeat a cue that was seen three steps ago. */
extern const task recall;

/* Say which side of a byte image is lit, or the other if an extra feature says so. */
extern const task picture;

/* The same for the side of a list's nearest entry. */
extern const task crowd;

/* Trains in one slot for up to 20,000 updates, until the greedy policy has scored `mark` at three evaluations in a
 * row. Returns whether it did. */
bool reaches(const rlcore_config *config, const task *chosen, double mark);

#endif

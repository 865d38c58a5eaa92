/* The half of an agent that learns: networks, optimizers, experience and the state of the current update. */
#ifndef RLC_LEARNER_LEARNER_H
#define RLC_LEARNER_LEARNER_H

#include "learner/algorithm.h"
#include "learner/cloning/state.h"
#include "learner/piece_timing.h"
#include "learner/scaling.h"
#include "learner/watch/watch.h"

/* The optimizer that steps at critic_learning_rate; the others use learning_rate. */
#define RLC_CRITIC_OPTIMIZER 1

/* Taking steps from the feed, starting an update, and then a chunk and a closing piece for each phase and
 * for a lesson. */
#define RLC_PIECE_KINDS (2 + 2 * (RLC_MAX_PHASES + 1))

/* The ramp of an off-policy learner that adopts a policy. */
enum { RLC_ADOPTION_RAMP = 45000 };

enum { RLC_VALUE_ROWS = 24 };

/* Bits of a phase's optimizers. The first moves the acting network, and any other that was added with it. */
enum { RLC_STEP_POLICY = 1, RLC_STEP_CRITICS = 1 << RLC_CRITIC_OPTIMIZER };

typedef struct rlc_model {
    const char *name; /* in files */
    rlcore_network *online, *target;
    rlcore_network *shards[RLC_MAX_SHARDS]; /* the first is `online` */
} rlc_model;

/* Only driver.c and chunks.c change it. */
typedef struct rlc_driver {
    bool updating;
    bool lesson;               /* whether that update is one; see cloning/state.h */
    int32_t phase, row, shard; /* of the next chunk */
    rlc_sums sums;             /* of the phase so far */

    /* Of the latest phases that finished. */
    double logs[RLC_MAX_LOGS], gradient_norms[RLC_MAX_OPTIMIZERS];

    /* These follow the clock, and are not saved. */
    rlc_piece_timing expected[RLC_PIECE_KINDS];
    rlc_slices slices;   /* of the next chunk, if it has been started */
    int64_t nanoseconds; /* spent in calls with a time budget */
    bool timed;          /* whether a call with a time budget is running */
    bool starved;        /* the latest budget ran out on the feed's steps, so the next starts with the update */
} rlc_driver;

/* Of the steps taken in from actors: updates since the weights that chose them. */
typedef struct rlc_lag {
    int64_t steps, sum, worst;
} rlc_lag;

struct rlc_learner {
    const rlcore_context *context;
    const rlc_algorithm *algorithm;
    const rlc_agent_settings *settings;
    rlc_head head;
    rlc_encoder encoder;
    int32_t lanes; /* its own slots, then each actor's */

    rlc_model models[RLC_MAX_MODELS]; /* the first acts, or its target does */
    int32_t model_count;
    rlcore_optimizer *optimizers[RLC_MAX_OPTIMIZERS];
    /* Both are NULL on the CPU. Chunks have a queue of their own, so that acting and saving do not wait for one. */
    rlc_device *device, *chunk_queue;
    /* The most rows on the tape at once, the same under a time budget, and the size of the pieces that use no tape.
     * They differ only on a device. */
    int32_t chunk, sliced_chunk, piece_rows;
    int32_t shards;
    rlc_workspace *workspaces;
    int32_t workspace_count;
    rlcore_tape *value_tape; /* for predictions between two pieces, of up to RLC_VALUE_ROWS rows */
    rlc_random random;
    void *experience; /* the source's own */
    rlc_scaling scaling;
    rlc_cloning cloning;

    rlc_episode_statistics played;
    rlc_watch watch;
    rlc_lag lag;
    int64_t updates; /* without the lessons */
    int64_t dropped_updates, discarded_updates, dropped_steps, overridden_steps;
    int32_t hosted_matches; /* in a row, in which some seat was not the agent's */
    bool warming_up;
    int32_t ramp_left, ramp_length; /* in updates; see rlc_learner_start_ramp() */
    rlc_waypoint waypoints[RLC_SCHEDULED_COUNT];
    rlc_driver driver;
};

/* Keeps `settings`. Safe while measuring. On failure, the half-built learner in `out` must still be destroyed. */
rlcore_status rlc_learner_create(const rlcore_context *context, const rlc_algorithm *algorithm,
                                 const rlc_agent_settings *settings, rlc_learner **out);
void rlc_learner_destroy(rlc_learner *learner);

/* For an algorithm's build: adds a network, moved by optimizer number `optimizer`. `name` is a literal. */
rlcore_status rlc_learner_add_model(rlc_learner *learner, const char *name, rlc_network_spec spec, int32_t optimizer,
                                    bool with_target);

/* A separate critic with one output, which takes `extra_inputs` after the observation. */
rlc_network_spec rlc_learner_critic(const rlc_learner *learner, int32_t extra_inputs);

/* The work of one row through every trained network, in multiply-adds. */
int64_t rlc_learner_cost(const rlc_learner *learner);

/* rlc_network_fetch() for all its networks. */
rlcore_status rlc_learner_fetch(const rlc_learner *learner);

static inline rlcore_network *rlc_acting_network(const rlc_learner *learner)
{
    return learner->algorithm->average_step ? learner->models[0].target : learner->models[0].online;
}

/* What a policy gets. In self-play the latest weights circle an equilibrium, and their average lies nearer to it. */
static inline rlcore_network *rlc_exported_network(const rlc_learner *learner)
{
    rlcore_network *average = learner->head == RLC_HEAD_DISTRIBUTION ? learner->models[0].target : NULL;
    return average ? average : rlc_acting_network(learner);
}

/* Whether one of the source's updates is under way. */
static inline bool rlc_source_is_updating(const rlc_learner *learner)
{
    return learner->driver.updating && !learner->driver.lesson;
}

/* As the host counts them. */
static inline int64_t rlc_learner_updates(const rlc_learner *learner)
{
    return learner->updates + learner->cloning.lessons;
}

static inline int64_t rlc_lessons_due(const rlc_learner *learner)
{
    return learner->algorithm->source->clones ? 0 : (int64_t)learner->cloning.due + learner->driver.lesson;
}

/* Whether an update can start or go on. */
static inline bool rlc_learner_is_ready(const rlc_learner *learner)
{
    return rlc_lessons_due(learner) || learner->algorithm->source->ready(learner);
}

/* On a device, the others only take what a checkpoint from the CPU brings. */
static inline int32_t rlc_shards_in_use(const rlc_learner *learner)
{
    return learner->device ? 1 : learner->shards;
}

/* In one piece of a phase that prepares them, which takes a few loads and stores each. */
static inline int32_t rlc_prepared_rows(const rlc_learner *learner)
{
    return 8 * learner->piece_rows;
}

void rlc_learner_record(rlc_learner *learner, const rlc_event *event, rlc_episode episode);

/* For an event that is not play, but a part of a recording. It goes to the store of demonstrations alone. */
void rlc_learner_study(rlc_learner *learner, rlc_event event);

/* Counts the lag of a step that was chosen at update `chosen_at`, or returns false if that is past max_policy_lag. */
bool rlc_learner_admit(rlc_learner *learner, int64_t chosen_at);

/* Counts a step that is not learned from, and gives up the unfinished steps before it. */
void rlc_learner_drop_step(rlc_learner *learner, int32_t lane);

int64_t rlc_learner_dropped_steps(const rlc_learner *learner);

/* Goes on from weights and a normaliser that have been copied into the acting network and the encoder. */
void rlc_learner_adopt(rlc_learner *learner, rlc_value_units units);

/* The chance of a random action, from the one that a schedule gives and the one that it ends at. An agent that came
 * trained, or has been shown what to do, skips the schedule. */
double rlc_learner_epsilon(const rlc_learner *learner, double scheduled, double last);

rlc_exploration rlc_learner_exploration(const rlc_learner *learner);

/* An optimizer's step size at this point of the schedule; see schedules.c. */
double rlc_learner_rate(const rlc_learner *learner, int32_t optimizer);

/* A critic that has yet to learn, or a nearly empty replay buffer, would undo a policy that came trained. So the
 * policy's share of that rate rises from 0 over this many updates, slowly at first. */
void rlc_learner_start_ramp(rlc_learner *learner, int32_t updates);
double rlc_learner_ramp(const rlc_learner *learner);

#endif

/* What an algorithm supplies: its settings, its networks, and the phases of one update. */
#ifndef RLC_LEARNER_ALGORITHM_H
#define RLC_LEARNER_ALGORITHM_H

#include "learner/settings.h"
#include "learner/workspace.h"
#include "optim/curve.h"
#include "policy/head.h"
#include "replay/pool.h"

#define RLC_MAX_PHASES 6
#define RLC_MAX_OPTIMIZERS 3

typedef struct rlc_learner rlc_learner;

typedef enum rlc_scheduled { RLC_RATE_SHARE, RLC_EPSILON, RLC_PRIORITY_BETA, RLC_SCHEDULED_COUNT } rlc_scheduled;

typedef struct rlc_range {
    int32_t first, count;
} rlc_range;

/* One pass over some rows. The driver runs it chunk by chunk, and can stop after any chunk. */
typedef struct rlc_phase {
    const char *name; /* in checkpoints; unique within an algorithm */
    /* How many rows this update has for it. With none, it is skipped. */
    int32_t (*rows)(const rlc_learner *learner);
    /* Optional: the chunk to run in place of a proposed one, so that it ends where a segment does. */
    int32_t (*align)(const rlc_learner *learner, int32_t first, int32_t count);
    /* It has one of these three. The first gets any number of rows that `align` allows. The others run on several
     * threads at once, must work on a dry tape, and can be called again for the same chunk. */
    void (*prepare)(rlc_learner *learner, int32_t first, int32_t count);
    void (*predict)(const rlc_learner *learner, rlc_workspace *work, int32_t first, int32_t count);
    rlcore_tensor *(*loss)(const rlc_learner *learner, rlc_workspace *work, int32_t first, int32_t count);
    /* Optional: the array, with a place for each row, that keeps the workspace's results; or NULL for none. */
    float *(*results)(const rlc_learner *learner);
    /* With a loss: a bit for each optimizer that steps after the last chunk. */
    uint32_t optimizers;
    /* Optional: runs once the phase is over. */
    void (*finish)(rlc_learner *learner);
} rlc_phase;

/* Steps that reach the learner from elsewhere, and wait until it takes them. */
typedef struct rlc_feed {
    int64_t waiting; /* events, at the latest look */
    /* Counts what waits. Later events are left for the next look, so busy actors cannot hold a call open. */
    void (*look)(struct rlc_feed *feed);
    void (*take)(struct rlc_feed *feed);    /* a bounded number of events */
    void (*drop)(struct rlc_feed *feed);    /* all of them, keeping only the counts of episodes */
    void (*publish)(struct rlc_feed *feed); /* the weights, or the way to explore, have changed */
} rlc_feed;

/* The rows of an update. */
typedef struct rlc_update_shape {
    int32_t usual_rows, most_rows;
    int32_t unit; /* the most that must go through the networks together */
} rlc_update_shape;

/* Where an algorithm keeps its experience, and when that makes an update due. */
typedef struct rlc_source {
    bool on_policy;
    bool clones; /* its updates are the lessons, and it has no others */
    rlc_update_shape (*update_shape)(const rlc_learner *learner);
    bool (*wants_steps)(const rlc_learner *learner); /* from the feed */
    int64_t (*due_updates)(const rlc_learner *learner);
    bool (*ready)(const rlc_learner *learner); /* whether an update can start or go on */
    void (*begin_update)(rlc_learner *learner);
    double (*steps_per_update)(const rlc_learner *learner); /* roughly; infinite where it cannot be known */
    int64_t (*held_steps)(const rlc_learner *learner);

    /* These are NULL in one that clones, since it has no experience of its own. */
    rlcore_status (*create)(rlc_learner *learner); /* sets `experience` */
    void (*destroy)(rlc_learner *learner);
    void (*add)(rlc_learner *learner, const rlc_event *event);
    void (*end_update)(rlc_learner *learner, bool succeeded);
    /* Runs between updates, just before the acting network is replaced. */
    void (*change_policy)(rlc_learner *learner, rlc_feed *feed);
    const rlc_pool *(*pool)(const rlc_learner *learner); /* every row that it has touched holds an observation */
    void (*visit)(rlc_learner *learner, bool with_replay, rlc_visitor *visitor);

    /* The rest are optional. */
    /* Goes on, with no steps, from where a learner of the same algorithm stands. */
    void (*succeed)(rlc_learner *learner, const rlc_learner *source);
    void (*shed_updates)(rlc_learner *learner);               /* drops what a time budget will never catch up with */
    float (*target_step)(const rlc_learner *learner);         /* how far the target networks move in this update */
    void (*discard_lane)(rlc_learner *learner, int32_t lane); /* its unfinished steps have gone stale */
    int64_t (*dropped_steps)(const rlc_learner *learner);     /* for want of room */
    bool (*allows_cursor)(const rlc_learner *learner);        /* whether a loaded phase and row fit the experience */
} rlc_source;

typedef struct rlc_algorithm {
    rlc_schema schema; /* its kind is the algorithm's name */
    const char *summary;
    const rlc_source *source;
    const void *family; /* what that source asks of an algorithm; see its header */
    /* Gives each setting that was left open the value that suits the slots and the spaces. */
    void (*suit)(rlc_agent_settings *settings);
    /* Adds the networks, the acting one first. */
    rlcore_status (*build)(rlc_learner *learner);
    const rlc_phase *phases[RLC_MAX_PHASES + 1];
    const char *logs[RLC_MAX_LOGS + 1]; /* the metrics that its phases write */
    int32_t settling_updates;           /* about what a fresh critic needs to be of use; 0 without one */

    /* The rest are optional. */
    /* [rows, 1] predicted returns, or NULL if these settings learn none. */
    rlcore_tensor *(*value)(const rlc_learner *learner, rlcore_tape *tape, const rlc_observations *observations);
    /* The rows that its loss is summed over, if it is not a mean. */
    float (*loss_scale)(const rlc_learner *learner);
    /* The chance of a random action. Without it, that is 1 in the warm-up and then 0. */
    double (*epsilon)(const rlc_learner *learner);
    /* With this, the first network's target is what acts and is saved as the policy. It is how far that moves in an
     * update. */
    float (*average_step)(const rlc_learner *learner);
    /* The schedules that it has beside the learning rate's. */
    rlc_curve (*curves[RLC_SCHEDULED_COUNT])(const rlc_learner *learner);
    /* Fills in the noise on a deterministic action, or how long a random option is held. */
    void (*add_noise)(const rlc_learner *learner, rlc_exploration *exploration);
    /* Runs once the acting network has been replaced by a trained one. */
    void (*adopt)(rlc_learner *learner);
    /* Gives a setting that meant something else in format 1 the value that does the same now. */
    void (*restate_format_1)(rlc_agent_settings *settings);
} rlc_algorithm;

#endif

/* Cheap statistics of play, from which an agent tells why it may not be learning. Nothing else reads them. */
#ifndef RLC_LEARNER_WATCH_WATCH_H
#define RLC_LEARNER_WATCH_WATCH_H

#include "learner/episode_statistics.h"
#include "learner/watch/actions.h"
#include "learner/watch/inputs.h"
#include "learner/watch/outcomes.h"
#include "learner/watch/staleness.h"
#include "learner/watch/trend.h"

/* The steps of one lane whose rewards make a score, for games with few ends or none. */
enum { RLC_STRETCH = 100 };

typedef struct rlc_watch {
    int32_t lanes;
    int64_t steps, learning_steps; /* the latter from the first update on */
    bool came_trained;             /* so its scores need not rise */

    rlc_input_watch inputs;
    rlc_stale_watch staleness;
    rlc_action_watch actions;
    rlc_outcome_watch outcomes;
    rlc_trend returns, stretches;
    rlc_episode *open_stretches; /* of each lane */
    int64_t *ages;               /* each lane's actions in its episode */

    /* Inputs that the normaliser found far out of line, and the latest of them. */
    int64_t outliers, outlier_step;
    int32_t outlier_input;
    float outlier_value;

    char *recent_row; /* not saved */
    bool has_recent_row;
} rlc_watch;

/* Free it even if this fails. */
rlcore_status rlc_watch_init(rlc_watch *self, const rlcore_context *context, const rlc_encoder *encoder, int32_t lanes);
void rlc_watch_free(rlc_watch *self, const rlcore_context *context);

/* `outlier` is what rlc_normaliser_add() returned for the event, or -1. */
void rlc_watch_record(rlc_watch *self, const rlc_event *event, rlc_episode episode, rlc_outlier outlier, bool learning);

/* A teacher's scores are not the agent's, and it need not beat them. */
void rlc_watch_start_scores_again(rlc_watch *self);

void rlc_watch_visit(rlc_watch *self, rlc_visitor *visitor);

#endif

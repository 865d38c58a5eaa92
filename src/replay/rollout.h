/* The rollout buffer: on-policy steps, in segments that each hold all the observations they need. */
#ifndef RLC_REPLAY_ROLLOUT_H
#define RLC_REPLAY_ROLLOUT_H

#include "replay/pool.h"

/* Linked rows: any history frames, the steps, then a final row unless the last step terminated. */
typedef struct rlc_segment {
    int32_t first, last;
    int32_t rows, steps; /* an open step is a row, but not yet a step */
} rlc_segment;

typedef struct rlc_rollout {
    rlc_pool pool;
    int32_t lanes;
    int32_t longest;    /* the most steps in a segment; 0 for no limit */
    bool needs_returns; /* then the open segment of an abandoned episode is dropped */
    rlc_segment *open;  /* per lane */
    int32_t open_steps;
    rlc_segment *closed; /* a ring with a place per pool row */
    int32_t oldest, closed_count, closed_steps;
    rlc_segment taken; /* the segments that are being learned from, linked end to end */
    int32_t taken_count;
    int64_t dropped_steps;
} rlc_rollout;

rlcore_status rlc_rollout_init(rlc_rollout *rollout, const rlcore_context *context, int64_t rows, int32_t lanes,
                               int32_t longest, rlc_row_layout layout);
void rlc_rollout_free(rlc_rollout *rollout);

/* Drops every step that has not been taken. */
void rlc_rollout_clear(rlc_rollout *rollout);

/* When rows run out, it drops the oldest closed segments, and failing that the lane's own. */
void rlc_rollout_add(rlc_rollout *rollout, const rlc_event *event);

/* Drops a lane's open segment. */
void rlc_rollout_discard(rlc_rollout *rollout, int32_t lane);

/* Closes every open segment at its latest observation, so that its steps can be taken. An open step that there is no
 * room to carry on is dropped. */
void rlc_rollout_cut(rlc_rollout *rollout);

/* Takes the oldest closed segments until it has `steps` steps or `segments` segments, or there are no more. Returns
 * how many of those end with a final row. */
int32_t rlc_rollout_take(rlc_rollout *rollout, int32_t steps, int32_t segments);

/* Frees what was taken. */
void rlc_rollout_release(rlc_rollout *rollout);

void rlc_rollout_visit(rlc_rollout *rollout, rlc_visitor *visitor);

#endif

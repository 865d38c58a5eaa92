/* The replay buffer: a ring of the latest complete steps. An open step is outside the ring, so it is never lost,
 * however long its lane waits. */
#ifndef RLC_REPLAY_REPLAY_H
#define RLC_REPLAY_REPLAY_H

#include "replay/pool.h"
#include "replay/priorities.h"
#include "replay/returns.h"
#include "replay/shaping.h"

typedef struct rlc_replay {
    rlc_pool pool;
    int32_t *ring; /* the row of step number n is at n % capacity */
    rlc_tracked tracked_ring;
    int32_t *open; /* each lane's row that waits for its outcome */
    int32_t capacity, lanes, size;
    int32_t oldest;            /* the place of the oldest step */
    int64_t added;             /* steps ever completed; the ring holds the last `size` of them */
    rlc_priorities priorities; /* without a tree, draws are uniform */
} rlc_replay;

/* A stretch of one episode, with target = reward + discount * value(the observation in next_row). */
typedef struct rlc_transition {
    int32_t row, next_row;
    float reward, discount;
} rlc_transition;

rlcore_status rlc_replay_init(rlc_replay *replay, const rlcore_context *context, int32_t capacity, int32_t lanes,
                              rlc_row_layout layout, bool prioritised);
void rlc_replay_free(rlc_replay *replay);

void rlc_replay_add(rlc_replay *replay, const rlc_event *event);

/* For a lane with no open step, in mid-episode: `frames` are the `count` observation rows before the event's, oldest
 * first, and fewer than a stack. */
void rlc_replay_open_after(rlc_replay *replay, const rlc_event *event, const char *frames, int32_t count);

/* Drops the steps with lower numbers. */
void rlc_replay_forget_before(rlc_replay *replay, int64_t number);

/* Draws a place in the ring of a buffer that is not empty. */
int32_t rlc_replay_draw(const rlc_replay *replay, rlc_random *random);

/* The same, evenly from a random number of the newest steps, and whatever the priorities. The newest tenth gets a third
 * of the draws, so a buffer can be long enough to remember old failures and still follow today's play. */
int32_t rlc_replay_draw_recent(const rlc_replay *replay, rlc_random *random);

/* Follows the step at `place` for up to `n_step` steps, or to its episode's end or the newest complete step. */
rlc_transition rlc_replay_transition(const rlc_replay *replay, int32_t place, int32_t n_step, float gamma,
                                     const rlc_reward_shaping *shaping);

/* A step's number identifies it for good, while its place is used again. */
int64_t rlc_replay_number(const rlc_replay *replay, int32_t place);

/* Does nothing if the step has left the buffer. */
void rlc_replay_prioritise(rlc_replay *replay, int64_t number, float priority);

void rlc_replay_visit(rlc_replay *replay, rlc_visitor *visitor);

#endif

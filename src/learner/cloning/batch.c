#include "learner/cloning/batch.h"

#include "policy/encoder.h"

#include <string.h>

enum { MOST_TRIES = 100 };

/* Rows that are drawn together. An LSTM's hold sequences, which start with no memory. */
static int32_t window_of(const rlc_learner *learner)
{
    return rlc_encoder_memory_size(&learner->encoder) ? rlc_min(RLC_CLONING_WINDOW, learner->piece_rows) : 1;
}

int32_t rlc_cloning_rows(const rlc_learner *learner)
{
    const int32_t rows = learner->settings->cloning.cloning_batch_size, window = window_of(learner);
    /* Half of a window can go to filling the memory. */
    return learner->cloning.in_use ? (int32_t)rlc_round_up(window > 1 ? 2 * rows : rows, window) : 0;
}

int32_t rlc_align_cloning(const rlc_learner *learner, int32_t first, int32_t count)
{
    (void)first;
    return count < window_of(learner) ? count : count - count % window_of(learner);
}

/* RLC_NO_ROW if no step of that kind turns up. */
static int32_t draw_row(const rlc_cloning *cloning, rlc_random *random, bool held_back)
{
    const rlc_demonstrations *store = &cloning->store;
    for (int32_t tries = 0; tries < MOST_TRIES; tries++) {
        const int64_t number = cloning->first + rlc_random_below(random, (int32_t)(cloning->end - cloning->first));
        if (number < rlc_oldest_demonstration(store)) continue;
        const int32_t row = store->replay.ring[rlc_demonstration_place(store, number)];
        if (rlc_is_held_back(store, row) == held_back) return row;
    }
    return RLC_NO_ROW;
}

static bool is_step(const rlc_pool *pool, int32_t row)
{
    return row != RLC_NO_ROW && rlc_pool_row(pool, row)->end < RLC_ROW_FINAL;
}

/* Up to `most`. */
static int32_t steps_after(const rlc_pool *pool, int32_t row, int32_t most)
{
    int32_t count = 0;
    while (count < most && is_step(pool, row = rlc_pool_row(pool, row)->next)) count++;
    return count;
}

typedef struct filler {
    const rlc_learner *learner;
    rlc_cloning_batch batch;
    bool held_back;
} filler;

static void write_step(const filler *f, int32_t at, int32_t row, float weight)
{
    const rlc_demonstrations *store = &f->learner->cloning.store;
    const void *frames[RLC_MAX_FRAME_STACK];
    rlc_pool_frames(&store->replay.pool, row, frames);
    rlc_encoder_write(store->encoder, &f->batch.observations, at, frames);
    rlc_copy_words(rlc_tensor_row(f->batch.actions, at), rlc_pool_decision(&store->replay.pool, row),
                   store->encoder->spaces.action_size);
    f->batch.weights->data[at] = rlc_is_held_back(store, row) == f->held_back ? weight : 0;
}

/* Any row will do, as its observation is finite. */
static void write_nothing(const filler *f, int32_t at)
{
    const rlcore_tensor *mask = f->batch.observations.mask;
    write_step(f, at, 0, 0);
    memset(rlc_tensor_row(f->batch.actions, at), 0, sizeof(float) * (size_t)f->batch.actions->columns);
    for (int32_t i = 0; mask && i < mask->columns; i++) rlc_tensor_row(mask, at)[i] = 1;
}

/* Writes the steps that lead up to `row`, from `at` on, and returns how many of the `room` it took. It looks back,
 * since the steps ahead can still be arriving. */
static int32_t write_sequence(const filler *f, int32_t at, int32_t row, int32_t room)
{
    const rlc_pool *pool = &f->learner->cloning.store.replay.pool;
    const int32_t span = (window_of(f->learner) + 1) / 2, later = steps_after(pool, row, span - 1);
    int32_t length = 1, start = row;
    for (; length < room && is_step(pool, rlc_pool_row(pool, start)->previous); length++)
        start = rlc_pool_row(pool, start)->previous;
    const int32_t warm_from = is_step(pool, rlc_pool_row(pool, start)->previous) ? window_of(f->learner) - span : 0;
    for (int32_t i = length - 1; i >= 0; i--, row = rlc_pool_row(pool, row)->previous) {
        /* Fewer sequences take in the last steps of an episode, so each counts for more. */
        const int32_t chances = rlc_min(later + length - i, span);
        write_step(f, at + i, row, i < warm_from ? 0 : sqrtf((float)span / (float)chances));
    }
    return length;
}

rlc_cloning_batch rlc_load_cloning_batch(const rlc_learner *learner, rlc_workspace *work, int32_t first, int32_t count,
                                         bool held_back)
{
    rlcore_tape *tape = work->tape;
    const rlc_encoder *encoder = &learner->encoder;
    filler f = {learner, .held_back = held_back};
    f.batch.observations = rlc_encoder_blank(encoder, tape, count, count, true);
    f.batch.actions = rlc_tape_blank(tape, count, encoder->spaces.action_size);
    f.batch.weights = rlc_tape_blank(tape, count, 1);
    rlcore_tensor *memory = f.batch.observations.input.memory;
    if (rlc_encoder_memory_size(encoder)) f.batch.observations.input.lengths = work->lengths;
    if (!rlc_tape_live(tape)) return f.batch;

    int32_t sequences = 0;
    for (int32_t at = 0; at < count;) {
        rlc_random random = rlc_random_seeded(learner->cloning.seed, (uint64_t)first + (uint64_t)at);
        for (const int32_t end = rlc_min(at + window_of(learner), count); at < end; at += work->lengths[sequences++]) {
            const int32_t row = draw_row(&learner->cloning, &random, held_back);
            if (row == RLC_NO_ROW) write_nothing(&f, at);
            work->lengths[sequences] = row == RLC_NO_ROW ? 1 : write_sequence(&f, at, row, end - at);
            rlc_encoder_write_memory(&f.batch.observations, sequences, NULL);
        }
    }
    rlc_entries_pack(encoder, &f.batch.observations);
    if (memory) memory->rows = sequences; /* known only now */
    return f.batch;
}

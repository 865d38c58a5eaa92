#include "learner/chunks.h"

#include "base/workers.h"
#include "learner/phases.h"

/* Multiply-adds in a chunk's forward pass, past which the chunk can take half a millisecond. */
enum { LARGE_CHUNK = 1 << 22 };

enum { MOST_CHUNKS = RLC_MAX_SHARDS };

static rlcore_status record_chunk(const rlc_learner *learner, rlc_workspace *work, const rlc_phase *phase,
                                  rlc_range rows, int32_t shard)
{
    for (int32_t i = 0; i < learner->model_count; i++)
        work->networks[i] = learner->models[i].shards[shard % rlc_shards_in_use(learner)];
    float *results = phase->results && rlc_tape_live(work->tape) ? phase->results(learner) : NULL;
    work->results = results ? results + rows.first : NULL;
    work->sums = (rlc_sums){0};
    if (phase->predict) {
        phase->predict(learner, work, rows.first, rows.count);
        return rlcore_tape_status(work->tape);
    }
    rlcore_tensor *loss = phase->loss(learner, work, rows.first, rows.count);
    if (rlc_tape_live(work->tape)) work->sums.loss = loss->data[0];
    return rlcore_tape_backward(work->tape, loss);
}

rlcore_status rlc_record_every_phase(const rlc_learner *learner, rlc_workspace *work, int32_t rows)
{
    rlc_tape_begin_sizing_on(work->tape, learner->chunk_queue);
    for (const rlc_phase *const *phase = learner->algorithm->phases; *phase; phase++) {
        rlcore_tape_reset(work->tape);
        if (!(*phase)->prepare) RLC_TRY(record_chunk(learner, work, *phase, (rlc_range){0, rows}, 0));
    }
    rlcore_tape_reset(work->tape);
    return record_chunk(learner, work, &rlc_pull_phase, (rlc_range){0, rows}, 0);
}

/* Some rows of the current phase, or of the pull that follows it. */
typedef struct stretch {
    const rlc_phase *phase;
    rlc_range rows;
} stretch;

static stretch chunk_at(const rlc_learner *learner, int32_t first, int32_t most)
{
    const rlc_phase *phase = rlc_current_phase(learner);
    int32_t rows = phase->rows(learner);
    if (first >= rows) {
        first -= rows;
        phase = &rlc_pull_phase;
        rows = phase->rows(learner);
    }
    const int32_t count = rlc_min(most, rows - first);
    return (stretch){phase, {first, phase->align ? phase->align(learner, first, count) : count}};
}

static void pass_chunk(rlc_learner *learner, rlc_range rows, const rlc_sums *sums)
{
    learner->driver.row += rows.count;
    learner->driver.shard = (learner->driver.shard + 1) % learner->shards;
    rlc_sums_add(&learner->driver.sums, sums);
}

/* ---- Whole chunks ------------------------------------------------------------------------------------------------ */

typedef struct chunk {
    stretch at;
    rlcore_status status;
    rlc_sums sums;
} chunk;

typedef struct batch {
    const rlc_learner *learner;
    chunk *chunks;
    int32_t count;
} batch;

static void run_chunk(const batch *b, int32_t lane, int32_t index)
{
    const rlc_learner *learner = b->learner;
    rlc_workspace *work = &learner->workspaces[lane];
    chunk *each = &b->chunks[index];
    rlcore_tape_reset(work->tape);
    each->status =
        record_chunk(learner, work, each->at.phase, each->at.rows, (learner->driver.shard + index) % learner->shards);
    each->sums = work->sums;
}

static void run_shard(void *argument, int32_t lane, int32_t first)
{
    const batch *b = argument;
    for (int32_t index = first; index < b->count; index += rlc_shards_in_use(b->learner)) run_chunk(b, lane, index);
}

static rlcore_status run_whole_chunks(rlc_learner *learner, int32_t most)
{
    chunk chunks[MOST_CHUNKS];
    batch b = {learner, chunks, 0};
    const int32_t rows = rlc_current_rows(learner);
    for (int32_t row = learner->driver.row; row < rows && b.count < most; row += chunks[b.count++].at.rows.count)
        chunks[b.count].at = chunk_at(learner, row, learner->chunk);
    rlc_workers_deal(rlc_context_workers(learner->context), learner->workspace_count,
                     rlc_min(b.count, rlc_shards_in_use(learner)), run_shard, &b);
    for (int32_t i = 0; i < b.count; i++) {
        if (!chunks[i].status) continue;
        /* Once more, since the message may have gone to another thread. */
        run_chunk(&b, 0, i);
        return chunks[i].status;
    }
    for (int32_t i = 0; i < b.count; i++) pass_chunk(learner, chunks[i].at.rows, &chunks[i].sums);
    return RLCORE_OK;
}

/* ---- Slices ------------------------------------------------------------------------------------------------------ */

static bool chunk_can_be_large(const rlc_learner *learner)
{
    int64_t work = 0;
    for (int32_t i = 0; i < learner->model_count; i++) work += rlc_network_most_work(learner->models[i].online);
    return learner->chunk * work > LARGE_CHUNK;
}

bool rlc_chunks_come_in_slices(const rlc_learner *learner)
{
    return !rlc_current_phase(learner)->prepare &&
           (learner->driver.slices.done || (learner->driver.timed && (learner->device || chunk_can_be_large(learner))));
}

static rlcore_status run_slices(rlc_learner *learner, int64_t deadline)
{
    rlc_driver *driver = &learner->driver;
    rlc_workspace *work = learner->workspaces;
    const stretch at = chunk_at(learner, driver->row, learner->sliced_chunk);
    const bool going_back = driver->slices.next;
    if (!going_back) rlcore_tape_reset(work->tape);
    rlc_tape_cut(work->tape, &driver->slices, deadline);
    const rlcore_status status = going_back ? rlc_tape_resume_backward(work->tape)
                                            : record_chunk(learner, work, at.phase, at.rows, driver->shard);
    if (status == RLC_PAUSED) return RLCORE_OK;
    driver->slices = (rlc_slices){.expected = driver->slices.expected};
    if (!status) pass_chunk(learner, at.rows, &work->sums);
    return status;
}

void rlc_chunks_settle(rlc_learner *learner)
{
    if (learner->driver.slices.next) (void)run_slices(learner, INT64_MAX); /* only a lost device fails it */
}

rlcore_status rlc_chunks_run(rlc_learner *learner, int64_t deadline)
{
    rlc_driver *driver = &learner->driver;
    const rlc_phase *phase = rlc_current_phase(learner);
    if (rlc_chunks_come_in_slices(learner)) return run_slices(learner, driver->timed ? deadline : INT64_MAX);
    if (!phase->prepare) return run_whole_chunks(learner, driver->timed ? learner->workspace_count : MOST_CHUNKS);
    const rlc_range rows = chunk_at(learner, driver->row, driver->timed ? rlc_prepared_rows(learner) : INT32_MAX).rows;
    driver->row += rows.count;
    phase->prepare(learner, rows.first, rows.count);
    return RLCORE_OK;
}

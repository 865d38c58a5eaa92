#include "learner/device/sizing.h"

#include "learner/chunks.h"

/* For a chunk's tape. */
#define MOST_DEVICE_BYTES 2.5e9
#define MOST_HOST_BYTES 64e6

/* The host writes a paused chunk's tensors again before it goes on, which has to fit a frame budget. */
#define MOST_SLICED_HOST_BYTES 4e6

/* Phases with more rows than an update, such as a round's values, gain from this many. */
enum { LEAST_ROWS = 256 };

static rlcore_status count_tape_bytes(const rlc_learner *learner, rlc_workspace *work, rlc_tape_bytes *bytes)
{
    RLC_TRY(rlc_workspace_init(work, learner->context, learner->piece_rows));
    RLC_TRY(rlc_record_every_phase(learner, work, learner->piece_rows));
    *bytes = rlc_tape_counted(work->tape);
    return RLCORE_OK;
}

/* Even chunks of about `most` rows at most, with a little room for an update that runs over. */
static int32_t chunk_within(const rlc_learner *learner, double most)
{
    const rlc_update_shape shape = learner->algorithm->source->update_shape(learner);
    const int32_t usual = rlc_max(shape.usual_rows, LEAST_ROWS), chunks = (int32_t)(usual / (most + 1)) + 1;
    const int32_t even = (usual - 1) / chunks + 1;
    return rlc_max(rlc_min(even + even / 8 + shape.unit - 1, shape.most_rows), learner->piece_rows);
}

rlcore_status rlc_widen_chunks_for_device(rlc_learner *learner)
{
    rlc_workspace work = {0};
    rlc_tape_bytes bytes;
    const rlcore_status status = count_tape_bytes(learner, &work, &bytes);
    rlc_workspace_free(&work, learner->context);
    RLC_TRY(status);
    const double rows = learner->piece_rows, host_row = (double)bytes.host / rows;
    const double by_device = MOST_DEVICE_BYTES * rows / (double)bytes.device, by_host = MOST_HOST_BYTES / host_row;
    learner->chunk = chunk_within(learner, by_device < by_host ? by_device : by_host);
    learner->sliced_chunk = rlc_min(chunk_within(learner, MOST_SLICED_HOST_BYTES / host_row), learner->chunk);
    return RLCORE_OK;
}

/* Ops on a list of entities. Each row of a batch owns a run of entries, and the runs lie back to back in one tensor, so
 * the work follows the entries that are present. That tensor has one row of no meaning if there are none at all. */
#ifndef RLC_TENSOR_LAYERS_ENTRIES_H
#define RLC_TENSOR_LAYERS_ENTRIES_H

#include "tensor/layers/runs.h"
#include "tensor/tape.h"

/* A pooled run: the highest of each column, the mean of each, and a measure of the run's length. */
static inline int32_t rlc_pooled_width(int32_t width)
{
    return 2 * width + 1;
}

/* relu(entries W + own), where `own` has a row for each run or one for all. `weight` is [in, out]. */
rlcore_tensor *rlc_op_embed_entries(rlcore_tape *tape, rlcore_tensor *entries, rlcore_tensor *weight,
                                    rlcore_tensor *own, rlc_runs runs);

/* [rows, pooled width]; zeros for an empty run. */
rlcore_tensor *rlc_op_pool_entries(rlcore_tape *tape, rlcore_tensor *entries, rlc_runs runs);

/* Self-attention within each run. An entry has its queries, keys and values side by side, each split among `heads`. */
rlcore_tensor *rlc_op_attend(rlcore_tape *tape, rlcore_tensor *entries, int32_t heads, rlc_runs runs);

/* Widens `column` of `outputs` to the room of a run. Place j gets the column's value plus query . entry j, over the
 * root of their width; a place past the run gets the value alone. */
rlcore_tensor *rlc_op_score_entries(rlcore_tape *tape, rlcore_tensor *outputs, int32_t column, rlcore_tensor *queries,
                                    rlcore_tensor *entries, rlc_runs runs);

#endif

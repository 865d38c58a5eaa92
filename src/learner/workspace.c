#include "learner/workspace.h"

rlcore_status rlc_workspace_init(rlc_workspace *work, const rlcore_context *context, int32_t rows)
{
    RLC_NEW(context, work->lengths, rows);
    return rlc_tape_create(context, false, &work->tape);
}

void rlc_workspace_free(rlc_workspace *work, const rlcore_context *context)
{
    rlcore_tape_destroy(work->tape);
    rlc_free(context, work->lengths);
}

void rlc_sums_add(rlc_sums *total, const rlc_sums *part)
{
    total->loss += part->loss;
    for (int32_t log = 0; log < RLC_MAX_LOGS; log++) total->logs[log] += part->logs[log];
    total->written |= part->written;
}

void rlc_log_value(rlc_workspace *work, int32_t log, double value)
{
    work->sums.logs[log] += value;
    work->sums.written |= 1 << log;
}

rlcore_tensor *rlc_log_term(rlc_workspace *work, int32_t log, rlcore_tensor *term)
{
    if (rlc_tape_live(work->tape)) rlc_log_value(work, log, term->data[0]);
    return term;
}

void rlc_write_results(rlc_workspace *work, const rlcore_tensor *column)
{
    if (rlc_tape_live(work->tape)) rlcore_tensor_read(column, column->rows, work->results);
}

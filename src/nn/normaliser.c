#include "nn/normaliser.h"

#include "base/maths.h"

/* Keeps a constant feature finite. */
static const double variance_floor = 1e-8;

rlcore_status rlc_normaliser_init(rlc_normaliser *normaliser, const rlcore_context *context, int32_t size)
{
    *normaliser = (rlc_normaliser){.size = size};
    RLC_NEW_BULK(context, normaliser->moments, 2 * (int64_t)size);
    return RLCORE_OK;
}

void rlc_normaliser_add(rlc_normaliser *normaliser, const float *values)
{
    double *mean = normaliser->moments, *squares = mean + normaliser->size;
    const double share = 1 / (double)++normaliser->count;
    for (int32_t i = 0; i < normaliser->size; i++) {
        const double deviation = values[i] - mean[i];
        mean[i] += share * deviation;
        squares[i] += (1 - share) * deviation * deviation;
    }
}

void rlc_normaliser_freeze(const rlc_normaliser *normaliser, float *frozen)
{
    const double *mean = normaliser->moments, *squares = mean + normaliser->size;
    for (int32_t i = 0; i < normaliser->size; i++) {
        const double variance = normaliser->count > 1 ? squares[i] / (double)normaliser->count + variance_floor : 1;
        frozen[i] = (float)mean[i];
        frozen[normaliser->size + i] = (float)(1 / sqrt(variance));
    }
}

void rlc_normaliser_thaw(rlc_normaliser *normaliser, const float *frozen, int64_t count)
{
    double *mean = normaliser->moments, *squares = mean + normaliser->size;
    normaliser->count = count;
    for (int32_t i = 0; i < normaliser->size; i++) {
        const double scale = frozen[normaliser->size + i], variance = 1 / (scale * scale + 1e-80) - variance_floor;
        mean[i] = frozen[i];
        squares[i] = variance > 0 ? variance * (double)count : 0;
    }
}

void rlc_normaliser_visit(rlc_normaliser *normaliser, const char *name, rlc_visitor *visitor)
{
    const size_t entered = rlc_visit_enter(visitor, name);
    rlc_visit_counters(visitor, "count", &normaliser->count, 1);
    rlc_visit_rows(visitor, "moments", RLC_F64, normaliser->moments, 2, normaliser->size);
    rlc_visit_leave(visitor, entered);
}

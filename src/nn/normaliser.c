#include "nn/normaliser.h"

#include "base/maths.h"

/* A sample counts as at most this many deviations out. One glitch then moves little, while a real change compounds. */
static const double farthest = 20;

/* How far a frozen form that is in use can be off: its mean in deviations, and its scale as a factor. Better play
 * usually keeps to a narrow part of the range that the network has learned on, which is no reason to move. */
static const double mean_slack = 1, widening_slack = 1.5, narrowing_slack = 4;

static const double least_variance = 1e-60; /* keeps the scale a float */

typedef struct moments {
    double *mean, *squares, *earlier_mean, *earlier_variance, *first_move, *wait;
} moments;

enum { MOMENTS = sizeof(moments) / sizeof(double *) };

static moments moments_of(const rlc_normaliser *normaliser)
{
    double *all = normaliser->moments;
    const int64_t size = normaliser->size;
    return (moments){all, all + size, all + 2 * size, all + 3 * size, all + 4 * size, all + 5 * size};
}

rlcore_status rlc_normaliser_init(rlc_normaliser *normaliser, const rlcore_context *context, int32_t size,
                                  int32_t lanes)
{
    *normaliser = (rlc_normaliser){.size = size, .lanes = lanes, .window = rlc_fading_for(lanes)};
    RLC_NEW_BULK(context, normaliser->moments, MOMENTS * (int64_t)size);
    return RLCORE_OK;
}

/* A block in which an input stood still says nothing about its spread, so the earlier variance stays. The very first
 * block's does not, as it had no guard against a glitch. */
static void retire_block(rlc_normaliser *normaliser, rlc_fading before)
{
    const moments m = moments_of(normaliser);
    for (int32_t i = 0; i < normaliser->size; i++) {
        m.earlier_mean[i] = m.mean[i];
        if (m.squares[i] > 0 || before.earlier == RLC_FIRST_BLOCK)
            m.earlier_variance[i] = m.squares[i] / (double)before.count;
        m.squares[i] = 0;
        if (m.wait[i] < 0) m.wait[i] = 0;
    }
}

/* With no spread to judge by, an input's first move may be a glitch, in any number of lanes at once. So it is only
 * noted, and the next one counts for no more than it. */
static double confirmed_move(const rlc_normaliser *normaliser, int32_t i, double move)
{
    const moments m = moments_of(normaliser);
    if (m.wait[i] < 0) return move;
    if (m.wait[i] > 0) {
        m.wait[i]--;
        return 0;
    }
    if (m.first_move[i] > 0) return rlc_limit_size(move, m.first_move[i]);
    m.first_move[i] = fabs(move);
    m.wait[i] = move != 0 ? normaliser->lanes - 1 : 0;
    return 0;
}

int32_t rlc_normaliser_add(rlc_normaliser *normaliser, const float *values)
{
    rlc_fading *window = &normaliser->window;
    const rlc_fading before = *window;
    if (rlc_fading_advance(window)) retire_block(normaliser, before);
    const moments m = moments_of(normaliser);
    const double earlier = (double)window->earlier, share = 1 / (double)++window->count;
    /* The first few samples are too few to judge by, and are soon forgotten. */
    const double reach = window->earlier ? farthest * farthest / (earlier + (double)window->count) : 0;
    const double outlying = RLC_OUTLIER_DEVIATIONS / farthest;
    int32_t outlier = -1;
    for (int32_t i = 0; i < normaliser->size; i++) {
        const double bound = reach * (m.squares[i] + earlier * m.earlier_variance[i]);
        double deviation = values[i] - m.mean[i];
        if (bound > 0 && deviation * deviation > bound && m.wait[i] >= 0) {
            if (fabs(deviation) > outlying * sqrt(bound)) outlier = i;
            deviation = deviation < 0 ? -sqrt(bound) : sqrt(bound);
        }
        if (bound == 0 && window->earlier) deviation = confirmed_move(normaliser, i, deviation);
        m.mean[i] += share * deviation;
        m.squares[i] += (1 - share) * deviation * deviation;
    }
    return outlier;
}

typedef struct estimate {
    double mean, deviation; /* which is 0 for an input that has never changed */
} estimate;

static estimate estimate_of(const rlc_normaliser *normaliser, double share, int32_t i)
{
    const moments m = moments_of(normaliser);
    if (m.wait[i] < 0) share = 1;
    const double gap = m.mean[i] - m.earlier_mean[i];
    const double current = m.squares[i] > 0 ? m.squares[i] / (double)normaliser->window.count : m.earlier_variance[i];
    const double variance = share * current + (1 - share) * (m.earlier_variance[i] + share * gap * gap);
    return (estimate){m.mean[i] - (1 - share) * gap, variance > least_variance ? sqrt(variance) : 0};
}

void rlc_normaliser_freeze(const rlc_normaliser *normaliser, float *frozen)
{
    const double share = rlc_fading_share(&normaliser->window);
    const bool has_data = normaliser->window.earlier + normaliser->window.count > 1;
    for (int32_t i = 0; i < normaliser->size; i++) {
        const estimate now = estimate_of(normaliser, share, i);
        frozen[i] = (float)now.mean;
        frozen[normaliser->size + i] = now.deviation > 0 ? (float)(1 / now.deviation) : (float)!has_data;
    }
}

void rlc_normaliser_follow(const rlc_normaliser *normaliser, float *frozen)
{
    const double share = rlc_fading_share(&normaliser->window);
    float *scales = frozen + normaliser->size;
    for (int32_t i = 0; i < normaliser->size; i++) {
        const estimate now = estimate_of(normaliser, share, i);
        const double scale = now.deviation > 0 ? 1 / now.deviation : 0;
        if (scales[i] == 0 && moments_of(normaliser).wait[i] < 0) frozen[i] = (float)now.mean;
        const float least = (float)(scale / narrowing_slack), greatest = (float)(scale * widening_slack);
        scales[i] = scales[i] > 0 ? rlc_clamp(scales[i], least, greatest) : (float)scale;
        /* Narrowing past the slack is a change in the game, so the old range no longer gives the mean any room. */
        const bool within_old_range = scales[i] > least && scales[i] < scale;
        const double reach = mean_slack * (within_old_range ? 1 / scales[i] : now.deviation);
        frozen[i] = rlc_clamp(frozen[i], (float)(now.mean - reach), (float)(now.mean + reach));
    }
}

void rlc_normaliser_thaw(rlc_normaliser *normaliser, const float *frozen, int64_t count)
{
    const moments m = moments_of(normaliser);
    normaliser->window.earlier = count;
    normaliser->window.count = 0;
    for (int32_t i = 0; i < normaliser->size; i++) {
        const double scale = frozen[normaliser->size + i];
        m.mean[i] = m.earlier_mean[i] = frozen[i];
        m.squares[i] = m.first_move[i] = m.wait[i] = 0;
        m.earlier_variance[i] = scale != 0 ? 1 / (scale * scale) : 0;
    }
}

void rlc_normaliser_welcome_new(rlc_normaliser *normaliser)
{
    const moments m = moments_of(normaliser);
    for (int32_t i = 0; i < normaliser->size; i++)
        if (m.mean[i] == 0 && m.earlier_variance[i] == 0) m.wait[i] = -1;
}

static bool is_valid(const rlc_normaliser *normaliser)
{
    for (int64_t i = 0; i < MOMENTS * (int64_t)normaliser->size; i++)
        if (!isfinite(normaliser->moments[i])) return false;
    const moments m = moments_of(normaliser);
    for (int32_t i = 0; i < normaliser->size; i++)
        if (m.squares[i] < 0 || m.earlier_variance[i] < 0 || m.wait[i] > normaliser->lanes) return false;
    return true;
}

/* Format 1 has one block of everything, which becomes the earlier one at the next sample. */
void rlc_normaliser_visit(rlc_normaliser *normaliser, const char *name, rlc_visitor *visitor)
{
    const bool one_block = rlc_visit_predates(visitor, 2);
    const size_t entered = rlc_visit_enter(visitor, name);
    rlc_visit_counters(visitor, "count", &normaliser->window.count, 1);
    if (!one_block) rlc_visit_counters(visitor, "earlier_count", &normaliser->window.earlier, 1);
    rlc_visit_rows(visitor, "moments", RLC_F64, normaliser->moments, one_block ? 2 : MOMENTS, normaliser->size);
    if (rlc_visit_loaded(visitor) && !is_valid(normaliser)) rlc_visit_refuse(visitor, "moments");
    rlc_visit_leave(visitor, entered);
}

#include "nn/torso.h"

#include "base/setting.h"

#define MAX_FILTERS 4096

/* Mnih et al., 2015. */
#define SHALLOW "32x8s4,64x4s2,64x3"

static void append(rlc_torso *torso, rlc_stage stage)
{
    torso->stages[torso->count++] = stage;
}

/* Espeholt et al., 2018. */
static void describe_deep(rlc_torso *torso)
{
    static const int32_t widths[] = {16, 32, 32};
    const rlc_window keeping = {.kernel = 3, .stride = 1, .same = true};
    const rlc_window halving = {.kernel = 3, .stride = 2, .same = true};
    for (int32_t i = 0; i < RLC_COUNT_OF(widths); i++) {
        append(torso, (rlc_stage){{keeping, .pool = halving}, .filters = widths[i]});
        for (int32_t block = 0; block < 2; block++) {
            append(torso, (rlc_stage){{keeping, .rectify_input = true}, .filters = widths[i]});
            append(torso, (rlc_stage){{keeping, .rectify_input = true}, widths[i], .residual = true});
        }
    }
}

static bool describe_own(const char *at, rlc_torso *torso)
{
    while (torso->count < RLC_MAX_STAGES) {
        rlc_stage stage = {.layer = {.window.stride = 1, .rectify_input = torso->count > 0}};
        rlc_window *window = &stage.layer.window;
        if (!rlc_take_count(&at, MAX_FILTERS, &stage.filters) || !rlc_take_letter(&at, 'x') ||
            !rlc_take_count(&at, RLC_MAX_KERNEL, &window->kernel) ||
            (rlc_take_letter(&at, 's') && !rlc_take_count(&at, RLC_MAX_KERNEL, &window->stride)))
            return false;
        window->same = rlc_take_letter(&at, 'p');
        append(torso, stage);
        if (*at++ != ',') return at[-1] == '\0';
    }
    return false;
}

rlcore_status rlc_torso_parse(const char *text, rlc_torso *torso)
{
    *torso = (rlc_torso){0};
    if (!*text || rlc_same_name(text, "none")) return RLCORE_OK;
    if (rlc_same_name(text, "deep"))
        describe_deep(torso);
    else if (!describe_own(rlc_same_name(text, "shallow") ? SHALLOW : text, torso))
        return rlc_fail(RLCORE_ERROR_ARGUMENT,
                        "torso is \"%.80s\", but must be none, shallow, deep, or up to %d convolutions such as "
                        "16x3p,32x3s2 with no spaces: filters (1 to %d), x and the kernel's side (1 to %d), then "
                        "optionally s and a stride (1 to %d), then optionally p to pad",
                        text, RLC_MAX_STAGES, MAX_FILTERS, RLC_MAX_KERNEL, RLC_MAX_KERNEL);
    return RLCORE_OK;
}

/* The side of the smallest image that leaves the last stage one pixel, or a bound past any real image. Only
 * the deep torso pools, and it takes any size. */
static int64_t least_side(const rlc_torso *torso)
{
    int64_t side = 1;
    for (int32_t i = torso->count - 1; i >= 0 && side < INT32_MAX; i--) {
        const rlc_window *window = &torso->stages[i].layer.window;
        side = (side - 1) * window->stride + (window->same ? 1 : window->kernel);
    }
    return side;
}

/* Fits a window to an image of `height` by `width`, and replaces those with its output's. */
static rlcore_status fit_window(rlc_window *window, int32_t channels, int32_t out_channels, int32_t *height,
                                int32_t *width)
{
    window->channels = channels, window->height = *height, window->width = *width;
    RLC_TRY(rlc_window_fit(window, out_channels));
    *height = window->out_height, *width = window->out_width;
    return RLCORE_OK;
}

rlcore_status rlc_torso_fit(rlc_torso *torso, int32_t channels, int32_t height, int32_t width)
{
    const long long least = least_side(torso);
    if (height < least || width < least)
        return rlc_fail(RLCORE_ERROR_ARGUMENT,
                        "an image of %d by %d is too small for this torso, which needs at least %lld by %lld (a shape "
                        "is channels, height, width)",
                        height, width, least, least);
    for (rlc_stage *stage = torso->stages; stage < torso->stages + torso->count; stage++) {
        RLC_TRY(fit_window(&stage->layer.window, channels, stage->filters, &height, &width));
        channels = stage->filters;
        if (stage->layer.pool.kernel) RLC_TRY(fit_window(&stage->layer.pool, channels, channels, &height, &width));
    }
    torso->outputs = channels * height * width;
    return RLCORE_OK;
}

bool rlc_same_stage(const rlc_stage *a, const rlc_stage *b)
{
    const rlc_window *v = &a->layer.window, *w = &b->layer.window;
    return a->filters == b->filters && a->layer.pool.kernel == b->layer.pool.kernel && a->residual == b->residual &&
           v->channels == w->channels && v->height == w->height && v->width == w->width && v->kernel == w->kernel &&
           v->stride == w->stride && v->same == w->same;
}

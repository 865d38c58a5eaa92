#include "tensor/layers/image.h"

/* Returns the positions along one side. As in TensorFlow, the smaller half of the padding goes before. */
static int32_t fit_side(const rlc_window *window, int32_t side, int32_t *before)
{
    const int32_t positions = (side - (window->same ? 1 : window->kernel)) / window->stride + 1;
    *before = rlc_max((positions - 1) * window->stride + window->kernel - side, 0) / 2;
    return positions;
}

rlcore_status rlc_window_fit(rlc_window *window, int32_t out_channels)
{
    RLC_TRY(rlc_check_integer("kernel", window->kernel, 1, RLC_MAX_KERNEL));
    RLC_TRY(rlc_check_integer("stride", window->stride, 1, RLC_MAX_KERNEL));
    const int32_t least = window->same ? 1 : window->kernel, padding = window->kernel - least;
    if (window->height < least || window->width < least)
        return rlc_fail(RLCORE_ERROR_ARGUMENT, "an image of %d by %d is too small for an unpadded kernel of %d",
                        window->height, window->width, window->kernel);
    const double inputs = ((double)window->height + padding) * ((double)window->width + padding) * window->channels;
    if (inputs <= RLC_MAX_IMAGE) {
        window->out_height = fit_side(window, window->height, &window->top);
        window->out_width = fit_side(window, window->width, &window->left);
        if ((int64_t)rlc_window_positions(window) * out_channels <= RLC_MAX_IMAGE) return RLCORE_OK;
    }
    return rlc_fail(RLCORE_ERROR_ARGUMENT,
                    "an image of %d by %d, going from %d to %d channels, is past the limit of %d values",
                    window->height, window->width, window->channels, out_channels, RLC_MAX_IMAGE);
}

rlcore_status rlc_window_over(const rlcore_tensor *x, rlcore_padding padding, int32_t out_channels, rlc_window *window)
{
    RLC_TRY(rlc_check_integer("height", window->height, 1, RLC_MAX_IMAGE));
    RLC_TRY(rlc_check_integer("width", window->width, 1, RLC_MAX_IMAGE));
    RLC_TRY(rlc_check_integer("padding", padding, RLCORE_PADDING_VALID, RLCORE_PADDING_SAME));
    const int64_t pixels = (int64_t)window->height * window->width;
    if (x->columns % pixels)
        return rlc_fail(RLCORE_ERROR_ARGUMENT, "x has %d columns, but must have a multiple of height x width, %d x %d",
                        x->columns, window->height, window->width);
    window->channels = (int32_t)(x->columns / pixels);
    window->same = padding == RLCORE_PADDING_SAME;
    return rlc_window_fit(window, out_channels ? out_channels : window->channels);
}

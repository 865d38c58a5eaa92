/* Moves an image's channels first or last. */
#include "tensor/job.h"
#include "tensor/layers/image.h"

typedef struct reordering {
    const rlc_kernels *kernels;
    rlcore_tensor *x, *y;
    int32_t rows;  /* of an image of x, as a matrix */
    bool rectify;  /* whether a ReLU follows */
    bool adds;     /* to the gradient of x */
    int32_t lanes; /* each has one spare image */
    float *spares;
} reordering;

/* Transposes the matrix of `rows` rows that `from` holds. */
static void transpose_image(const reordering *r, int32_t rows, const float *from, float *to)
{
    const int32_t columns = r->x->columns / rows;
    r->kernels->product->transpose(rows, columns, from, columns, to, rows);
}

static void reorder_images(const void *argument, rlc_share share)
{
    const reordering *r = argument;
    const rlc_share own = rlc_own_units(share);
    for (int32_t i = own.first; i < own.first + own.count; i++) {
        float *image = rlc_tensor_row(r->y, i);
        transpose_image(r, r->rows, rlc_tensor_row(r->x, i), image);
        if (r->rectify) r->kernels->image->rectify(&(rlc_matrix){image, 1, r->y->columns, 0}, image, 0);
    }
}

static void reorder_gradients(const void *argument, rlc_share share)
{
    const reordering *r = argument;
    const rlcore_tensor *x = r->x;
    const rlc_share own = rlc_own_units(share);
    float *spare = r->spares + own.lane * rlc_round_up(x->columns, RLC_LANES);
    const rlc_matrix gradient = {spare, 1, x->columns, x->stride};
    for (int64_t at = (int64_t)own.first * x->stride, i = 0; i < own.count; i++, at += x->stride) {
        transpose_image(r, x->columns / r->rows, r->y->gradient + at, spare);
        if (r->rectify)
            r->kernels->image->rectify_back(&gradient, x->data + at, x->gradient + at, x->stride, r->adds);
        else
            r->kernels->rows->copy(&gradient, false, x->gradient + at, x->stride, r->adds);
    }
}

static void reorder_backward(const rlcore_tape *tape, const rlc_node *node)
{
    reordering *r = node->saved;
    r->kernels = tape->kernels;
    r->y = node->output;
    if (rlc_tape_step_is_due(tape)) r->adds = rlc_gradient_adds(r->x);
    rlc_job_run(tape, &(rlc_job){reorder_gradients, r, r->x->rows, r->lanes, 2 * RLC_WORK_TO_MOVE * r->x->columns});
}

static rlcore_tensor *reorder(rlcore_tape *tape, const char *name, rlcore_tensor *x, int32_t channels, bool to_last,
                              bool rectify)
{
    const rlc_op op = {.name = name, .backward = RLC_FOR_LEARNING(reorder_backward), .count = 1, .inputs = {x}};
    if (!rlc_op_accepts(tape, &op)) return NULL;
    if (channels < 1 || x->columns % channels)
        return rlc_op_fail(tape, name,
                           rlc_fail(RLCORE_ERROR_ARGUMENT, "channels is %d, but must divide the %d columns of x",
                                    channels, x->columns));
    if (channels == 1 || channels == x->columns) return rectify ? rlcore_op_relu(tape, x) : x;
    reordering r = {.x = x, .rows = to_last ? channels : x->columns / channels, .rectify = rectify};
    /* Narrow rows share vectors, which threads cannot. */
    r.lanes = x->columns > RLC_NARROW ? rlc_min(rlc_workers_threads(rlc_tape_workers(tape)), x->rows) : 1;
    if (x->needs_gradient)
        r.spares = rlc_tape_scratch(tape, r.lanes * rlc_round_up(x->columns, RLC_LANES) * (int64_t)sizeof(float));
    r.y = rlc_op_output(tape, &op, x->rows, x->columns, &r, sizeof r);
    if (!r.y || !r.y->data) return r.y;
    r.kernels = tape->kernels;
    const rlc_float_mode host_mode = rlc_float_enter();
    rlc_job_run(tape, &(rlc_job){reorder_images, &r, x->rows, r.lanes, 2 * RLC_WORK_TO_MOVE * x->columns});
    rlc_float_leave(host_mode);
    return rlc_op_unless_paused(tape, r.y);
}

rlcore_tensor *rlcore_op_channels_last(rlcore_tape *tape, rlcore_tensor *x, int32_t channels)
{
    return reorder(tape, "channels_last", x, channels, true, false);
}

rlcore_tensor *rlcore_op_channels_first(rlcore_tape *tape, rlcore_tensor *x, int32_t channels)
{
    return reorder(tape, "channels_first", x, channels, false, false);
}

rlcore_tensor *rlc_op_flatten(rlcore_tape *tape, rlcore_tensor *x, int32_t channels)
{
    return reorder(tape, "flatten", x, channels, false, true);
}

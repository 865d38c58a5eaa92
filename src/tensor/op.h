/* How an op is written. It describes itself, checks its inputs, asks for its output and, on a live tape, computes:
 *
 *     const rlc_op op = {.name = "scale", .backward = scale_backward, .count = 1, .inputs = {x}};
 *     if (!rlc_op_accepts(tape, &op)) return NULL;
 *     rlcore_tensor *y = rlc_op_output(tape, &op, x->rows, x->columns, &factor, sizeof factor);
 *     if (y && y->data) ...compute y between rlc_float_enter() and rlc_float_leave()...
 *     return y;
 *
 * Whatever the backward pass needs is taken from the tape here, so that the pass cannot fail and a dry run need not
 * call it. */
#ifndef RLC_TENSOR_OP_H
#define RLC_TENSOR_OP_H

#include "base/system/float_mode.h"
#include "tensor/arena.h"
#include "tensor/device/tape_memory.h"
#include "tensor/kernels/kernels.h"
#include "tensor/slices.h"

#define RLC_MAX_OP_INPUTS 6

/* Passes the output's gradient to the inputs that want one. It runs in our floating-point mode, and only if the
 * output has a gradient, which it may overwrite. It runs at most once, unless it has a job; see job.h. */
typedef void rlc_backward(const rlcore_tape *tape, const rlc_node *node);

typedef struct rlc_op {
    const char *name;       /* for messages */
    rlc_backward *backward; /* NULL if the output has no gradient */
    int32_t count;
    bool writes_padding; /* whether `backward` does; the tape then zeroes that of parameters' gradients again */
    rlcore_tensor *inputs[RLC_MAX_OP_INPUTS];
} rlc_op;

/* A recorded op. */
struct rlc_node {
    rlc_op op;
    bool wanted[RLC_MAX_OP_INPUTS]; /* which inputs needed a gradient when the op ran */
    rlcore_tensor *output;
    void *saved;
    const rlc_node *previous;
};

struct rlcore_tape {
    const rlcore_context *context;
    const rlc_kernels *kernels; /* `for_one_row` until a recording has a larger tensor, then `chosen` */
    const rlc_kernels *for_one_row, *chosen;
    rlc_arena arena;
    const rlc_node *last;
    rlc_slices *slices; /* NULL unless it can pause; see job.h */
    rlc_blas_use blas;
    bool for_acting;
    bool spent; /* whether the backward pass has run on this recording */
    rlcore_status status;
    rlc_tape_memory device_memory;
    char message[RLC_MESSAGE_CAPACITY];
};

/* The threads that the tape computes with, or NULL. Acting shares out its rows instead. */
static inline rlc_workers *rlc_tape_workers(const rlcore_tape *tape)
{
    return tape->for_acting ? NULL : rlc_context_workers(tape->context);
}

void rlc_op_refuse_input(rlcore_tape *tape, const rlc_op *op, int32_t index);

/* Whether the op should go on. If an input is NULL or another tape's, the tape fails. `tape` may be NULL. */
static inline bool rlc_op_accepts(rlcore_tape *tape, const rlc_op *op)
{
    if (!tape) rlc_set_message("%s: tape is NULL", op->name);
    if (!tape || tape->status) return false;
    for (int32_t i = 0; i < op->count; i++) {
        const rlcore_tensor *x = op->inputs[i];
        if (x && (x->tape == tape || !x->tape)) continue;
        rlc_op_refuse_input(tape, op, i);
        return false;
    }
    return true;
}

/* Fails the tape with this thread's message, after the op's name: rlc_op_fail(tape, name, rlc_fail(...)). Gives NULL.
 */
rlcore_tensor *rlc_op_fail(rlcore_tape *tape, const char *name, rlcore_status status);

/* Fails the tape unless `x` has this shape. `what` names it in the message. */
bool rlc_op_check_shape(rlcore_tape *tape, const char *name, const char *what, const rlcore_tensor *x, int32_t rows,
                        int32_t columns);

/* Fails the tape, if there is one, unless `value` is in range. */
void rlc_op_check_constant(rlcore_tape *tape, const char *name, const char *what, double value, double low,
                           double high);

/* The op's output, or NULL on failure. If any input needs a gradient so does the output, and the op is recorded with a
 * copy of the `size` bytes at `saved`. */
rlcore_tensor *rlc_op_output(rlcore_tape *tape, const rlc_op *op, int32_t rows, int32_t columns, const void *saved,
                             size_t size);

/* A little memory until the next reset, which a dry tape has too. NULL on a failed tape. */
void *rlc_tape_note(rlcore_tape *tape, int64_t bytes);

/* Call once before each write to x's gradient. Tells whether to add to it, or else to overwrite all of it. */
static inline bool rlc_gradient_adds(rlcore_tensor *x)
{
    const bool adds = x->has_gradient;
    x->has_gradient = true;
    return adds;
}

/* For a backward pass that can only add: x's gradient, zeroed if this is its first write. */
float *rlc_gradient_to_add_to(rlcore_tensor *x);

/* Every product goes through here, to the kernels or to OpenBLAS. The second runs it as a job, which can pause. */
void rlc_multiply(const rlcore_tape *tape, const rlc_product *product);
void rlc_multiply_as_job(const rlcore_tape *tape, const rlc_product *product);

static inline rlc_matrix rlc_values_of(const rlcore_tensor *x)
{
    return (rlc_matrix){x->data, x->rows, x->columns, x->stride};
}

static inline rlc_matrix rlc_gradient_of(const rlcore_tensor *x)
{
    return (rlc_matrix){x->gradient, x->rows, x->columns, x->stride};
}

/* C = A B, either of them transposed first. Every member is named, since clearing the rest first is slow enough to show
 * in a single action. */
static inline rlc_product rlc_product_of(rlc_matrix a, bool a_transposed, rlc_matrix b, bool b_transposed, float *c,
                                         int64_t c_stride)
{
    return (rlc_product){
        .rows = a_transposed ? a.columns : a.rows,
        .columns = b_transposed ? b.rows : b.columns,
        .depth = a_transposed ? a.rows : a.columns,
        .a = a.values,
        .a_row = a_transposed ? 1 : a.stride,
        .a_depth = a_transposed ? a.stride : 1,
        .b = b.values,
        .b_stride = b.stride,
        .start = NULL,
        .start_stride = 0,
        .c = c,
        .c_stride = c_stride,
        .gate = NULL,
        .b_transposed = b_transposed,
        .rectify = false,
        .slope = 0,
        .sparse = RLC_SPARSE_UNKNOWN,
    };
}

/* Applies an activation to y in place, and takes y's gradient back through it in place. */
void rlc_activate_in_place(const rlcore_tape *tape, rlcore_tensor *y, rlc_activation activation, float slope);
void rlc_activation_backward(const rlcore_tape *tape, rlcore_tensor *y, rlc_activation activation, float slope);

/* Any function of one element as an op. */
rlcore_tensor *rlc_op_elementwise(rlcore_tape *tape, const char *name, rlc_function function, rlcore_tensor *a, float p,
                                  float q);

/* `x` with its one row, one column or both repeated to fill the shape; `x` itself if it has that shape. */
rlcore_tensor *rlc_op_repeat(rlcore_tape *tape, const char *name, const char *what, rlcore_tensor *x, int32_t rows,
                             int32_t columns);

/* [rows, 1], without a gradient: each row's maximum or, `as_column`, where it first occurs. */
rlcore_tensor *rlc_op_row_maximum(rlcore_tape *tape, const char *name, rlcore_tensor *x, bool as_column);

#endif

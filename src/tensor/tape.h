/* The tape, as the layers above use it. Ops are the public rlcore_op_* functions and those below. */
#ifndef RLC_TENSOR_TAPE_H
#define RLC_TENSOR_TAPE_H

#include "tensor/device/device.h"
#include "tensor/kernels/sets.h"
#include "tensor/slices.h"

/* A tape for acting uses neither threads nor OpenBLAS, so that a row's result does not depend on the rest of its batch.
 */
rlcore_status rlc_tape_create(const rlcore_context *context, bool for_acting, rlcore_tape **out);

/* Until the next reset, the tape pauses at `deadline`, after at least one slice. Its status, or that of its backward
 * pass, is then RLC_PAUSED. To go on, call this again and then rlc_tape_resume_backward() if `next` is set; if it is
 * not, reset the tape first and record the same ops once more. */
void rlc_tape_cut(rlcore_tape *tape, rlc_slices *slices, int64_t deadline);
rlcore_status rlc_tape_resume_backward(rlcore_tape *tape);

/* Sizes the tape once, so that it never allocates again. Between these two calls the tape is dry: ops and
 * rlcore_tape_backward() check shapes and count memory, but compute nothing and touch no tensor's data, gradient or
 * has_gradient. Record each graph at its largest, with a reset in between. Ending fails if any op failed. */
void rlc_tape_begin_sizing(rlcore_tape *tape);
rlcore_status rlc_tape_end_sizing(rlcore_tape *tape);

/* Begins the sizing of a new tape that runs networks on `device`, which it keeps, or on the CPU alone for NULL. */
void rlc_tape_begin_sizing_on(rlcore_tape *tape, rlc_device *device);

typedef struct rlc_tape_bytes {
    int64_t host, device; /* without the device's staging memory */
} rlc_tape_bytes;

/* What the sizing has counted so far. */
rlc_tape_bytes rlc_tape_counted(const rlcore_tape *tape);

/* Whether tensors hold data: the tape is neither dry nor failed. Check it before touching any directly. */
bool rlc_tape_live(const rlcore_tape *tape);

/* Aligned memory until the next reset, with RLC_LANES readable floats after it. NULL on a dry or failed tape. */
void *rlc_tape_scratch(rlcore_tape *tape, int64_t bytes);

/* A tensor without a gradient, for the caller to fill. */
rlcore_tensor *rlc_tape_blank(rlcore_tape *tape, int32_t rows, int32_t columns);

/* As rlcore_op_input, without the check for finite values. A dry tape does not read `values`. */
rlcore_tensor *rlc_op_load(rlcore_tape *tape, int32_t rows, int32_t columns, const float *values);

/* The rows of `a`, and then those of `b`. */
rlcore_tensor *rlc_op_stack(rlcore_tape *tape, rlcore_tensor *a, rlcore_tensor *b);

rlcore_tensor *rlc_op_activate(rlcore_tape *tape, rlcore_tensor *x, rlc_activation activation, float slope);

/* activation(x W + bias) as one op. `bias` is [1, out]. `weight` is [in, out], or [out, in] if out <= RLC_NARROW. */
rlcore_tensor *rlc_op_dense(rlcore_tape *tape, rlcore_tensor *x, rlcore_tensor *weight, rlcore_tensor *bias,
                            rlc_activation activation, float slope);

/* What rlcore_op_mask puts in place of a masked value. */
#define RLC_MASKED (-1e30F)

#endif

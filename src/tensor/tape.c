#include "tensor/tape.h"
#include "tensor/op.h"

#include "base/text.h"

#include <stdio.h>
#include <string.h>

static int64_t whole_lines(int64_t bytes)
{
    return (bytes + RLC_ALIGNMENT - 1) & -(int64_t)RLC_ALIGNMENT;
}

rlcore_status rlc_tape_create(const rlcore_context *context, bool for_acting, rlcore_tape **out)
{
    RLC_CLEAR_OUT(out);
    const rlc_kernels *kernels;
    RLC_TRY(rlc_kernels_choose(context, &kernels));
    rlcore_tape *tape;
    RLC_NEW(context, tape, 1);
    rlc_context_count_user(context, 1);
    tape->context = tape->arena.context = context;
    tape->kernels = tape->chosen = kernels;
    tape->for_one_row = rlc_kernels_for_one_row(kernels);
    tape->for_acting = for_acting;
    tape->blas = for_acting ? RLC_BLAS_OFF : rlc_context_or_default(context)->blas;
    *out = tape;
    return RLCORE_OK;
}

rlcore_status rlcore_tape_create(rlcore_context *context, rlcore_tape **out)
{
    return rlc_tape_create(context, false, out);
}

void rlcore_tape_destroy(rlcore_tape *tape)
{
    if (!tape) return;
    rlc_arena_release(&tape->arena);
    if (RLC_HAVE_DEVICES) rlc_tape_memory_release(&tape->device_memory);
    rlc_context_count_user(tape->context, -1);
    rlc_free(tape->context, tape);
}

static void forget_recording(rlcore_tape *tape)
{
    tape->kernels = tape->for_one_row;
    tape->last = NULL;
    tape->slices = NULL;
    tape->spent = false;
    tape->status = RLCORE_OK;
    rlc_arena_reset(&tape->arena);
    rlc_tape_memory_reset(&tape->device_memory);
}

void rlc_tape_cut(rlcore_tape *tape, rlc_slices *slices, int64_t deadline)
{
    tape->slices = slices;
    slices->deadline = deadline;
    slices->advanced = slices->paused = false;
    if (!slices->next) slices->passed = 0;
}

rlcore_status rlcore_tape_reset(rlcore_tape *tape)
{
    RLC_REQUIRE(tape);
    /* The dry run resets between graphs, and must still report a failure at its end. */
    const rlcore_status kept = tape->arena.dry ? tape->status : RLCORE_OK;
    forget_recording(tape);
    tape->status = kept;
    return RLCORE_OK;
}

rlcore_status rlcore_tape_status(const rlcore_tape *tape)
{
    RLC_REQUIRE(tape);
    if (tape->status == RLC_PAUSED) return RLC_PAUSED;
    return tape->status ? rlc_fail(tape->status, "%s", tape->message) : RLCORE_OK;
}

void rlc_tape_begin_sizing(rlcore_tape *tape)
{
    rlc_arena_begin_sizing(&tape->arena);
    forget_recording(tape);
}

void rlc_tape_begin_sizing_on(rlcore_tape *tape, rlc_device *device)
{
    tape->device_memory.device = device;
    rlc_tape_begin_sizing(tape);
}

rlcore_status rlc_tape_end_sizing(rlcore_tape *tape)
{
    RLC_TRY(rlcore_tape_status(tape));
    forget_recording(tape);
    if (RLC_HAVE_DEVICES && tape->device_memory.device) RLC_TRY(rlc_tape_memory_allocate(&tape->device_memory));
    return rlc_arena_end_sizing(&tape->arena);
}

rlc_tape_bytes rlc_tape_counted(const rlcore_tape *tape)
{
    const rlc_tape_memory *memory = &tape->device_memory;
    return (rlc_tape_bytes){tape->arena.peak, memory->regions[RLC_KEPT].most + memory->regions[RLC_PASSING].most};
}

bool rlc_tape_live(const rlcore_tape *tape)
{
    return tape && !tape->arena.dry && !tape->status;
}

/* ---- Recording --------------------------------------------------------------------------------------------------- */

rlcore_tensor *rlc_op_fail(rlcore_tape *tape, const char *name, rlcore_status status)
{
    if (tape->status) return NULL;
    tape->status = rlc_fail(status, "%s: %s", name, rlcore_last_error());
    (void)snprintf(tape->message, sizeof tape->message, "%s", rlcore_last_error());
    return NULL;
}

void rlc_op_refuse_input(rlcore_tape *tape, const rlc_op *op, int32_t index)
{
    const char *fault = op->inputs[index] ? "belongs to another tape" : "is NULL";
    rlc_op_fail(tape, op->name, rlc_fail(RLCORE_ERROR_ARGUMENT, "tensor argument %d %s", index + 1, fault));
}

bool rlc_op_check_shape(rlcore_tape *tape, const char *name, const char *what, const rlcore_tensor *x, int32_t rows,
                        int32_t columns)
{
    if (x->rows == rows && x->columns == columns) return true;
    rlc_op_fail(tape, name,
                rlc_fail(RLCORE_ERROR_ARGUMENT, "%s is [%d, %d], but must be [%d, %d]", what, x->rows, x->columns, rows,
                         columns));
    return false;
}

void rlc_op_check_constant(rlcore_tape *tape, const char *name, const char *what, double value, double low, double high)
{
    if (!tape || tape->status) return;
    const rlcore_status status = rlc_check_number(what, value, low, high);
    if (status) rlc_op_fail(tape, name, status);
}

/* Takes `description` bytes, which a dry tape needs too, followed by `content` bytes, which it only counts. */
static char *take(rlcore_tape *tape, const char *name, int64_t description, int64_t content)
{
    if (tape->arena.dry) rlc_arena_count(&tape->arena, description + content);
    char *memory = rlc_arena_take(&tape->arena, tape->arena.dry ? description : description + content);
    if (!memory) rlc_op_fail(tape, name, RLCORE_ERROR_MEMORY);
    return memory;
}

void *rlc_tape_scratch(rlcore_tape *tape, int64_t bytes)
{
    if (tape->status) return NULL;
    char *memory = take(tape, "scratch memory", RLC_ALIGNMENT, whole_lines(bytes));
    return memory && !tape->arena.dry ? memory : NULL;
}

void *rlc_tape_note(rlcore_tape *tape, int64_t bytes)
{
    return tape->status ? NULL : take(tape, "scratch memory", whole_lines(bytes), 0);
}

static bool record(rlcore_tape *tape, const rlc_op *op, rlcore_tensor *output, const void *saved, size_t size)
{
    const int64_t saved_at = whole_lines(sizeof(rlc_node));
    char *memory = take(tape, op->name, saved_at + whole_lines((int64_t)size), 0);
    if (!memory) return false;
    rlc_node *node = (rlc_node *)memory;
    node->op = *op;
    for (int32_t i = 0; i < RLC_MAX_OP_INPUTS; i++) node->wanted[i] = i < op->count && op->inputs[i]->needs_gradient;
    for (int32_t i = 0; i < op->count; i++)
        if (op->inputs[i]->tape) op->inputs[i]->uses++;
    node->output = output;
    node->saved = size ? memcpy(memory + saved_at, saved, size) : NULL;
    node->previous = tape->last;
    tape->last = node;
    return true;
}

rlcore_tensor *rlc_op_output(rlcore_tape *tape, const rlc_op *op, int32_t rows, int32_t columns, const void *saved,
                             size_t size)
{
    if (tape->status) return NULL;
    if (!rlc_shape_fits(rows, columns)) return rlc_op_fail(tape, op->name, rlc_refuse_shape(rows, columns));
    if (rows > 1 || columns > RLC_SHORT_ROW) tape->kernels = tape->chosen;
    bool needs_gradient = false;
    if (op->backward)
        for (int32_t i = 0; i < op->count; i++) needs_gradient |= op->inputs[i]->needs_gradient;

    _Static_assert(sizeof(rlcore_tensor) <= RLC_ALIGNMENT, "a tensor's description takes one line");
    const int32_t stride = rlc_stride_for(columns);
    const int64_t bytes = whole_lines((int64_t)rows * stride * (int64_t)sizeof(float));
    char *memory = take(tape, op->name, RLC_ALIGNMENT, needs_gradient ? 2 * bytes : bytes);
    if (!memory) return NULL;
    rlcore_tensor *y = (rlcore_tensor *)memory;
    *y = (rlcore_tensor){
        .rows = rows, .columns = columns, .stride = stride, .needs_gradient = needs_gradient, .tape = tape};
    if (!tape->arena.dry) {
        y->data = (float *)(memory + RLC_ALIGNMENT);
        if (needs_gradient) y->gradient = (float *)(memory + RLC_ALIGNMENT + bytes);
    }
    return !needs_gradient || record(tape, op, y, saved, size) ? y : NULL;
}

/* ---- The backward pass ------------------------------------------------------------------------------------------- */

float *rlc_gradient_to_add_to(rlcore_tensor *x)
{
    if (!rlc_gradient_adds(x)) memset(x->gradient, 0, (size_t)rlc_tensor_span(x) * sizeof(float));
    return x->gradient;
}

static void zero_gradient_padding(const rlcore_tensor *x)
{
    const int64_t end = (int64_t)x->rows * x->stride;
    if (x->stride > x->columns)
        for (int64_t at = x->columns; at < end; at += x->stride)
            memset(x->gradient + at, 0, (size_t)(x->stride - x->columns) * sizeof(float));
    memset(x->gradient + end, 0, (size_t)(rlc_tensor_span(x) - end) * sizeof(float));
}

static rlcore_status run_backward(const rlcore_tape *tape, const rlc_node *last)
{
    rlc_slices *slices = tape->slices;
    for (const rlc_node *node = last; node; node = node->previous) {
        if (!node->output->has_gradient) continue;
        const int64_t passed = slices ? slices->passed : 0;
        node->op.backward(tape, node);
        if (slices && slices->paused) {
            slices->next = node;
            slices->passed = passed;
            return RLC_PAUSED;
        }
        if (!node->op.writes_padding) continue;
        for (int32_t i = 0; i < node->op.count; i++)
            if (node->wanted[i] && !node->op.inputs[i]->tape) zero_gradient_padding(node->op.inputs[i]);
    }
    return rlc_device_status(tape->device_memory.device);
}

rlcore_status rlc_tape_resume_backward(rlcore_tape *tape)
{
    const rlc_float_mode host_mode = rlc_float_enter();
    const rlcore_status status = run_backward(tape, tape->slices->next);
    rlc_float_leave(host_mode);
    return status;
}

rlcore_status rlcore_tape_backward(rlcore_tape *tape, rlcore_tensor *loss)
{
    RLC_TRY(rlcore_tape_status(tape));
    RLC_REQUIRE(loss);
    if (loss->tape != tape) return rlc_fail(RLCORE_ERROR_ARGUMENT, "loss is not the result of an op on this tape");
    if (loss->rows != 1 || loss->columns != 1)
        return rlc_fail(RLCORE_ERROR_ARGUMENT, "loss is [%d, %d], but must be [1, 1]", loss->rows, loss->columns);
    if (tape->spent)
        return rlc_fail(RLCORE_ERROR_ORDER,
                        "this recording has had its backward pass: add losses up before it, or reset the tape");
    if (!tape->arena.dry && rlc_find_non_finite(loss->data, 1) >= 0)
        return rlc_fail(RLCORE_ERROR_NUMERIC, "the loss is %s", rlc_float_text(*loss->data).text);
    tape->spent = true;
    if (tape->arena.dry || !loss->needs_gradient) return RLCORE_OK;

    const rlc_float_mode host_mode = rlc_float_enter();
    *rlc_gradient_to_add_to(loss) += 1;
    const rlcore_status status = run_backward(tape, tape->last);
    rlc_float_leave(host_mode);
    return status;
}

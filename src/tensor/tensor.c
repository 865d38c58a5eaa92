/* Tensors that live outside any tape, and reading any tensor. */
#include "tensor/tensor.h"

#include "base/context.h"

#include <string.h>

typedef struct standalone_tensor {
    rlcore_tensor tensor; /* first, so that a pointer to it is one to the whole */
    rlc_parameters parameters;
    const rlcore_context *context;
} standalone_tensor;

rlcore_status rlc_refuse_shape(int32_t rows, int32_t columns)
{
    RLC_TRY(rlc_check_integer("rows", rows, 1, RLC_MAX_TENSOR_SIDE));
    RLC_TRY(rlc_check_integer("columns", columns, 1, RLC_MAX_TENSOR_SIDE));
    return rlc_fail(RLCORE_ERROR_ARGUMENT, "a tensor of [%d, %d] is past the limit of %d values", rows, columns,
                    RLC_MAX_TENSOR_FLOATS);
}

void rlc_copy_rows(int32_t rows, int32_t columns, const float *from, int64_t from_stride, float *to, int64_t to_stride)
{
    const size_t row_bytes = (size_t)columns * sizeof(float);
    if (from_stride == columns && to_stride == columns)
        memcpy(to, from, (size_t)rows * row_bytes);
    else
        for (int32_t i = 0; i < rows; i++) memcpy(to + i * to_stride, from + i * from_stride, row_bytes);
}

rlcore_status rlcore_tensor_create(rlcore_context *context, int32_t rows, int32_t columns, int32_t trainable,
                                   rlcore_tensor **out)
{
    RLC_CLEAR_OUT(out);
    if (!rlc_shape_fits(rows, columns)) return rlc_refuse_shape(rows, columns);
    standalone_tensor *made;
    RLC_NEW(context, made, 1);
    made->context = context;
    rlcore_tensor *tensor = &made->tensor;
    *tensor = (rlcore_tensor){.rows = rows,
                              .columns = columns,
                              .stride = rlc_stride_for(columns),
                              .needs_gradient = trainable != 0,
                              .standalone = true};

    const int64_t span = rlc_tensor_span(tensor);
    tensor->data = rlc_alloc(context, (trainable ? 2 * span : span) + RLC_LANES, sizeof(float));
    if (!tensor->data) {
        rlcore_tensor_destroy(tensor);
        return RLCORE_ERROR_MEMORY;
    }
    if (trainable) tensor->gradient = tensor->data + span;
    made->parameters = (rlc_parameters){
        .values = tensor->data, .gradients = tensor->gradient, .span = span, .tensors = tensor, .count = 1};
    *out = tensor;
    return RLCORE_OK;
}

void rlcore_tensor_destroy(rlcore_tensor *tensor)
{
    if (!tensor || !tensor->standalone) return;
    const rlcore_context *context = ((standalone_tensor *)tensor)->context;
    rlc_free(context, tensor->data);
    rlc_free(context, tensor);
}

rlc_parameters *rlc_tensor_parameters(rlcore_tensor *tensor)
{
    return tensor && tensor->standalone && tensor->gradient ? &((standalone_tensor *)tensor)->parameters : NULL;
}

rlcore_status rlcore_tensor_shape(const rlcore_tensor *tensor, int32_t *rows, int32_t *columns)
{
    RLC_REQUIRE(tensor);
    if (rows) *rows = tensor->rows;
    if (columns) *columns = tensor->columns;
    return RLCORE_OK;
}

static rlcore_status check_array(const rlcore_tensor *tensor, int32_t count, const float *values)
{
    RLC_REQUIRE(tensor);
    RLC_REQUIRE(values);
    if (count == (int64_t)tensor->rows * tensor->columns) return RLCORE_OK;
    return rlc_fail(RLCORE_ERROR_ARGUMENT, "count is %d, but the tensor is [%d, %d]", count, tensor->rows,
                    tensor->columns);
}

rlcore_status rlcore_tensor_write(rlcore_tensor *tensor, int32_t count, const float *values)
{
    RLC_TRY(check_array(tensor, count, values));
    if (tensor->tape)
        return rlc_fail(RLCORE_ERROR_ARGUMENT, "the tensor is the result of an op, which cannot be written");
    RLC_TRY(rlc_check_finite("values", values, count));
    rlc_copy_rows(tensor->rows, tensor->columns, values, tensor->columns, tensor->data, tensor->stride);
    return RLCORE_OK;
}

rlcore_status rlcore_tensor_read(const rlcore_tensor *tensor, int32_t count, float *values)
{
    RLC_TRY(check_array(tensor, count, values));
    rlc_copy_rows(tensor->rows, tensor->columns, tensor->data, tensor->stride, values, tensor->columns);
    return RLCORE_OK;
}

rlcore_status rlcore_tensor_read_gradient(const rlcore_tensor *tensor, int32_t count, float *values)
{
    RLC_TRY(check_array(tensor, count, values));
    if (tensor->tape || !tensor->gradient)
        return rlc_fail(RLCORE_ERROR_ARGUMENT, "the tensor keeps no gradient: only one created as trainable does");
    if (tensor->has_gradient)
        rlc_copy_rows(tensor->rows, tensor->columns, tensor->gradient, tensor->stride, values, tensor->columns);
    else
        memset(values, 0, (size_t)count * sizeof(float));
    return RLCORE_OK;
}

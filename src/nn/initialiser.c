#include "nn/initialiser.h"

#include <string.h>

#define HE_HEAD_BOUND 0.003F
#define TRUNCATION 2.0F
#define FORGET_BIAS 2.0F

/* Multiply-adds of the orthogonal initialiser: those of a layer of 4096 by 8192. */
#define MAX_ORTHOGONAL_WORK 0x1p37

/* Vectors that take each reflection together, while it is in the cache. */
enum { ORTHOGONAL_BLOCK = 16 };

const char *const rlc_initialiser_names[] = {"pytorch", "he", "truncated_normal", "orthogonal", NULL};

static void fill_constant(rlcore_tensor *tensor, float value)
{
    for (int32_t row = 0; row < tensor->rows; row++)
        for (int32_t i = 0; i < tensor->columns; i++) rlc_tensor_row(tensor, row)[i] = value;
}

/* With forget gates that start half shut, a cue fades within a few steps, and so does its gradient. */
static void fill_gate_bias(rlcore_tensor *tensor)
{
    for (int32_t i = 0; i < tensor->columns; i++) tensor->data[i] = i / (tensor->columns / 4) == 1 ? FORGET_BIAS : 0;
}

static void fill_uniform(rlcore_tensor *tensor, rlc_random *random, float bound)
{
    for (int32_t row = 0; row < tensor->rows; row++)
        for (int32_t i = 0; i < tensor->columns; i++)
            rlc_tensor_row(tensor, row)[i] = bound * (2 * rlc_random_float(random) - 1);
}

/* A draw more than `cut` deviations from zero is repeated. */
static void fill_normal(rlcore_tensor *tensor, rlc_random *random, float deviation, float cut)
{
    for (int32_t row = 0; row < tensor->rows; row++) {
        float *values = rlc_tensor_row(tensor, row);
        rlc_random_normals(random, tensor->columns, values);
        for (int32_t i = 0; i < tensor->columns; i++) {
            while (values[i] > cut || values[i] < -cut) rlc_random_normals(random, 1, &values[i]);
            values[i] *= deviation;
        }
    }
}

/* x -= v (v . x), over whole vectors. The sum's order is spelled out, so that compilers can vectorise it. */
static void reflect(const float *restrict v, float *restrict x, int64_t count)
{
    float lanes[RLC_LANES] = {0}, dot = 0;
    for (int64_t i = 0; i < count; i += RLC_LANES)
        for (int32_t lane = 0; lane < RLC_LANES; lane++) lanes[lane] += v[i + lane] * x[i + lane];
    for (int32_t lane = 0; lane < RLC_LANES; lane++) dot += lanes[lane];
    for (int64_t i = 0; i < count; i++) x[i] -= dot * v[i];
}

/* Draws the reflection that takes the first axis to a random direction, times the sign that it returns. */
static float draw_reflection(rlc_random *random, float *v, int32_t count)
{
    rlc_random_normals(random, count, v);
    double squares = 0;
    for (int32_t i = 0; i < count; i++) squares += (double)v[i] * v[i];
    const double norm = sqrt(squares), sign = v[0] < 0 ? -1 : 1;
    const float scale = (float)(1 / sqrt(squares + norm * sign * v[0]));
    v[0] += (float)(sign * norm);
    for (int32_t i = 0; i < count; i++) v[i] *= scale;
    return (float)-sign;
}

/* Vector k is axis k after reflections k, k - 1, ..., 0, where reflection k acts on the axes from k on. That is the Q
 * of a normal matrix's QR decomposition (Stewart, 1980), with no matrix to decompose, and stays orthogonal in floats.
 */
static rlcore_status fill_orthogonal(const rlcore_context *context, rlcore_tensor *tensor, rlc_random *random,
                                     float gain)
{
    const int32_t count = rlc_min(tensor->rows, tensor->columns), length = rlc_max(tensor->rows, tensor->columns);
    const int64_t pitch = rlc_round_up(length, RLC_LANES);
    const int64_t vector_step = tensor->rows == count ? tensor->stride : 1;
    const int64_t element_step = tensor->rows == count ? 1 : tensor->stride;
    const int32_t block_size = rlc_min(count, ORTHOGONAL_BLOCK);
    float *reflections;
    RLC_NEW(context, reflections, (count + block_size) * pitch);
    float *block = reflections + count * pitch;

    for (int32_t first = 0; first < count; first += block_size) {
        const int32_t end = rlc_min(first + block_size, count);
        memset(block, 0, (size_t)(block_size * pitch) * sizeof *block);
        for (int32_t k = first; k < end; k++)
            block[(k - first) * pitch + k] = gain * draw_reflection(random, reflections + k * pitch + k, length - k);
        for (int32_t k = end - 1; k >= 0; k--) {
            const int32_t from = k & -RLC_LANES;
            for (int32_t j = rlc_max(k, first); j < end; j++)
                reflect(reflections + k * pitch + from, block + (j - first) * pitch + from, pitch - from);
        }
        for (int32_t i = 0; i < length; i++)
            for (int32_t j = first; j < end; j++)
                tensor->data[j * vector_step + i * element_step] = block[(j - first) * pitch + i];
    }
    rlc_free(context, reflections);
    return RLCORE_OK;
}

rlcore_status rlc_initialiser_check(rlc_initialiser initialiser, int32_t rows, int32_t columns)
{
    if (initialiser != RLC_INIT_ORTHOGONAL || (double)rows * columns * rlc_min(rows, columns) <= MAX_ORTHOGONAL_WORK)
        return RLCORE_OK;
    return rlc_fail(RLCORE_ERROR_ARGUMENT,
                    "a layer of %d by %d is too large for the orthogonal initialiser, whose limit is the work of 4096 "
                    "by 8192; choose another initialiser",
                    rows, columns);
}

rlcore_status rlc_initialise(const rlcore_context *context, rlc_initialiser initialiser, const rlc_start *start,
                             rlc_random *random, rlcore_tensor *tensor)
{
    const float scale = start->fan_in ? (float)(1 / sqrt(start->fan_in)) : 0;
    if (start->role == RLC_ROLE_CONSTANT)
        fill_constant(tensor, start->gain);
    else if (initialiser == RLC_INIT_PYTORCH)
        fill_uniform(tensor, random, scale);
    else if (start->role == RLC_ROLE_BIAS)
        fill_constant(tensor, 0);
    else if (start->role == RLC_ROLE_GATE_BIAS)
        fill_gate_bias(tensor);
    else if (initialiser == RLC_INIT_TRUNCATED_NORMAL)
        fill_normal(tensor, random, scale, TRUNCATION);
    else if (initialiser == RLC_INIT_ORTHOGONAL)
        return fill_orthogonal(context, tensor, random, start->gain);
    else if (start->role == RLC_ROLE_HEAD_WEIGHT)
        fill_uniform(tensor, random, HE_HEAD_BOUND);
    else
        fill_normal(tensor, random, start->gain * scale, INFINITY);
    return RLCORE_OK;
}

#include "tensor/kernels/rows.h"

#include "tensor/kernels/vector/vec.h"

RLC_INLINE void put(float *out, vec x, int64_t remaining, bool add)
{
    vec_store_up_to(out, add ? vec_add(vec_load(out), x) : x, remaining);
}

RLC_INLINE vec add_run(vec sums, const float *values, int64_t count)
{
    for (int64_t i = 0; i < count; i += RLC_LANES) sums = vec_add(sums, vec_load_up_to(values + i, count - i));
    return sums;
}

static float sum(const rlc_matrix *x)
{
    if (x->stride == x->columns) return vec_sum(add_run(vec_zero(), x->values, x->rows * x->stride));
    vec sums = vec_zero();
    for (int32_t i = 0; i < x->rows; i++)
        sums = vec_add(sums, add_run(vec_zero(), x->values + i * x->stride, x->columns));
    return vec_sum(sums);
}

static void sum_each_row(const rlc_matrix *x, float *out, bool add)
{
    int32_t i = 0;
    for (; i + 4 <= x->rows && x->columns < RLC_LANES; i += 4) {
        vec rows[4];
        float totals[4];
        RLC_UNROLL
        for (int64_t j = 0; j < 4; j++) rows[j] = vec_keep_first(vec_load(x->values + (i + j) * x->stride), x->columns);
        vec_sum_four(rows, totals);
        for (int32_t j = 0; j < 4; j++) out[i + j] = add ? out[i + j] + totals[j] : totals[j];
    }
    for (; i < x->rows; i++) {
        const float total = vec_sum(add_run(vec_zero(), x->values + i * x->stride, x->columns));
        out[i] = add ? out[i] + total : total;
    }
}

static void sum_each_column(const rlc_matrix *x, float *out, bool add)
{
    if (x->columns == 1) {
        *out = add ? *out + sum(x) : sum(x);
        return;
    }
    enum { CHAINS = 4 }; /* of rows, to hide the latency of an addition */
    for (int32_t j = 0; j < x->columns; j += RLC_LANES) {
        vec sums[CHAINS] = {vec_zero(), vec_zero(), vec_zero(), vec_zero()};
        int64_t i = 0;
        for (; i + CHAINS <= x->rows; i += CHAINS) {
            RLC_UNROLL
            for (int64_t k = 0; k < CHAINS; k++)
                sums[k] = vec_add(sums[k], vec_load(x->values + (i + k) * x->stride + j));
        }
        for (; i < x->rows; i++) sums[0] = vec_add(sums[0], vec_load(x->values + i * x->stride + j));
        put(out + j, vec_add(vec_add(sums[0], sums[1]), vec_add(sums[2], sums[3])), x->columns - j, add);
    }
}

/* Rows that share vectors go a column at a time: loading a vector that overlaps the last store would stall. */
static void copy_narrow(rlc_matrix x, bool repeat_column, float *out, int64_t out_stride, bool add)
{
    for (int32_t j = 0; j < x.columns; j++) {
        const float *from = x.values + (repeat_column ? 0 : j);
        float *to = out + j;
        for (int32_t i = 0; i < x.rows; i++, from += x.stride, to += out_stride) *to = add ? *to + *from : *from;
    }
}

static void copy(const rlc_matrix *source, bool repeat_column, float *out, int64_t out_stride, bool add)
{
    rlc_matrix x = *source;
    const bool one_value = x.stride == 0 && (repeat_column || x.columns == 1);
    int64_t length = x.columns;
    if (out_stride == length && (one_value || (x.stride == length && (!repeat_column || length == 1)))) {
        length *= x.rows;
        x.rows = 1;
        repeat_column = one_value;
    } else if (length <= RLC_NARROW) {
        copy_narrow(x, repeat_column, out, out_stride, add);
        return;
    }
    for (int32_t i = 0; i < x.rows; i++) {
        const float *row = x.values + i * x.stride;
        for (int64_t j = 0; j < length; j += RLC_LANES)
            put(out + i * out_stride + j, repeat_column ? vec_set(*row) : vec_load(row + j), length - j, add);
    }
}

/* ---- Layer normalisation (Ba, Kiros and Hinton, 2016) ------------------------------------------------------------ */

RLC_INLINE vec normalised(const rlc_layer_norm *norm, int32_t i, int32_t j)
{
    const vec centred = vec_sub(vec_load(norm->x.values + i * norm->x.stride + j), vec_set(norm->means[i]));
    return vec_mul(centred, vec_set(norm->inverse_deviations[i]));
}

static void layer_norm(const rlc_layer_norm *norm, const float *bias, float eps, float *out)
{
    const int32_t columns = norm->x.columns;
    for (int32_t i = 0; i < norm->x.rows; i++, out += norm->x.stride) {
        const float *row = norm->x.values + i * norm->x.stride;
        const float mean = vec_sum(add_run(vec_zero(), row, columns)) / (float)columns;
        vec squares = vec_zero();
        for (int32_t j = 0; j < columns; j += RLC_LANES) {
            const vec centred =
                vec_keep_first(vec_sub(vec_load(row + j), vec_set(mean)), rlc_min(columns - j, RLC_LANES));
            squares = vec_fma(centred, centred, squares);
        }
        norm->means[i] = mean;
        norm->inverse_deviations[i] = 1 / sqrtf(vec_sum(squares) / (float)columns + eps);
        for (int32_t j = 0; j < columns; j += RLC_LANES)
            vec_store_up_to(out + j, vec_fma(normalised(norm, i, j), vec_load(norm->weight + j), vec_load(bias + j)),
                            columns - j);
    }
}

/* With n the normalised row and h = gradient * weight: (h - mean(h) - n mean(h n)) / deviation. */
static void layer_norm_back_to_x(const rlc_layer_norm *norm, const float *gradient, float *out, bool add)
{
    const int32_t columns = norm->x.columns;
    for (int32_t i = 0; i < norm->x.rows; i++, gradient += norm->x.stride, out += norm->x.stride) {
        vec sums = vec_zero(), products = vec_zero();
        for (int32_t j = 0; j < columns; j += RLC_LANES) {
            const int32_t count = rlc_min(columns - j, RLC_LANES);
            const vec h = vec_keep_first(vec_mul(vec_load(gradient + j), vec_load(norm->weight + j)), count);
            sums = vec_add(sums, h);
            products = vec_fma(h, vec_keep_first(normalised(norm, i, j), count), products);
        }
        const vec shift = vec_set(-vec_sum(sums) / (float)columns), tilt = vec_set(-vec_sum(products) / (float)columns);
        for (int32_t j = 0; j < columns; j += RLC_LANES) {
            const vec centred = vec_fma(vec_load(gradient + j), vec_load(norm->weight + j), shift);
            const vec result = vec_fma(normalised(norm, i, j), tilt, centred);
            put(out + j, vec_mul(result, vec_set(norm->inverse_deviations[i])), columns - j, add);
        }
    }
}

static void layer_norm_back_to_weight(const rlc_layer_norm *norm, const float *gradient, float *out, bool add)
{
    for (int32_t j = 0; j < norm->x.columns; j += RLC_LANES) {
        vec sums = vec_zero();
        for (int32_t i = 0; i < norm->x.rows; i++)
            sums = vec_fma(vec_load(gradient + i * norm->x.stride + j), normalised(norm, i, j), sums);
        put(out + j, sums, norm->x.columns - j, add);
    }
}

static void pool(const rlc_matrix *x, float *pooled)
{
    const vec share = vec_set(x->rows ? 1 / (float)x->rows : 0);
    for (int32_t j = 0; j < x->columns; j += RLC_LANES) {
        vec highest = x->rows ? vec_load(x->values + j) : vec_zero(), total = highest;
        for (int64_t i = 1; i < x->rows; i++) {
            const vec value = vec_load(x->values + i * x->stride + j);
            highest = vec_max(highest, value);
            total = vec_add(total, value);
        }
        vec_store_up_to(pooled + j, highest, x->columns - j);
        vec_store_up_to(pooled + x->columns + j, vec_mul(total, share), x->columns - j);
    }
    pooled[2 * (int64_t)x->columns] = (float)x->rows / (float)(x->rows + RLC_HALF_CROWD);
}

static void pool_back(const rlc_matrix *x, const float *pooled, const float *gradient, float *out, bool add)
{
    for (int32_t j = 0; j < x->columns && x->rows; j += RLC_LANES) {
        const vec highest = vec_load(pooled + j);
        const vec each = vec_mul(vec_load(gradient + x->columns + j), vec_set(1 / (float)x->rows));
        vec unclaimed = vec_load(gradient + j);
        for (int64_t at = j; at < x->rows * x->stride; at += x->stride) {
            const vec_mask wins = vec_equal(vec_load(x->values + at), highest);
            put(out + at, vec_add(each, vec_select(wins, unclaimed, vec_zero())), x->columns - j, add);
            unclaimed = vec_select(wins, vec_zero(), unclaimed);
        }
    }
}

const rlc_row_kernels RLC_IN_SET(rlc_row_kernels) = {
    .sum = sum,
    .sum_each_row = sum_each_row,
    .sum_each_column = RLC_FOR_LEARNING(sum_each_column),
    .copy = copy,
    .layer_norm = layer_norm,
    .layer_norm_back_to_x = RLC_FOR_LEARNING(layer_norm_back_to_x),
    .layer_norm_back_to_weight = RLC_FOR_LEARNING(layer_norm_back_to_weight),
    .pool = pool,
    .pool_back = RLC_FOR_LEARNING(pool_back),
};

/* The fixture's dense layers and optimizer, as the table words them. */
#include "device/fixture.h"

#include <math.h>
#include <stddef.h>

static void run_product(const command *self)
{
    const rlc_device_product *p = &self->product;
    const float *a = p->a_transposed ? reach_rows(p->a, p->depth, p->rows) : reach_rows(p->a, p->rows, p->depth);
    const float *b = p->b_transposed ? reach_rows(p->b, p->columns, p->depth) : reach_rows(p->b, p->depth, p->columns);
    const ptrdiff_t b_depth = p->b_transposed ? 1 : p->b.stride, b_column = p->b_transposed ? p->b.stride : 1;
    float *c = reach_rows(p->c, p->rows, p->columns);
    for (ptrdiff_t i = 0; i < p->rows; i++, c += p->c.stride) {
        for (ptrdiff_t j = 0; j < p->columns && !p->adds; j++) c[j] = 0;
        for (ptrdiff_t k = 0; k < p->depth; k++) {
            const float factor = p->a_transposed ? a[k * p->a.stride + i] : a[i * p->a.stride + k];
            for (ptrdiff_t j = 0; j < p->columns; j++) c[j] += factor * b[k * b_depth + j * b_column];
        }
    }
}

static void multiply(rlc_queue *queue, const rlc_device_product *product)
{
    enqueue(queue, (command){run_product, .product = *product});
}

static float activated(const rlc_device_map *map, float x)
{
    switch (map->activation) {
    case RLC_RELU: return x < 0 ? 0 : x;
    case RLC_LEAKY_RELU: return x < 0 ? map->slope * x : x;
    case RLC_TANH: return tanhf(x);
    case RLC_SIGMOID: return 1 / (1 + expf(-x));
    default: return x;
    }
}

static float derivative(const rlc_device_map *map, float y)
{
    const float by_activation[] = {y > 0, y > 0 ? 1 : map->slope, 1 - y * y, y * (1 - y), 1};
    return by_activation[map->activation];
}

/* `adds` stands for the backward pass. */
static void run_map(const command *self)
{
    const rlc_device_map *map = &self->map;
    const float *from = reach_rows(map->from, map->rows, map->columns), *bias = reach_floats(map->bias, map->columns);
    const float *results = reach_floats(map->results, (int64_t)map->rows * map->columns);
    float *to = reach_rows(map->to, map->rows, map->columns);
    for (ptrdiff_t i = 0; i < map->rows; i++, from += map->from.stride, to += map->to.stride)
        for (ptrdiff_t j = 0; j < map->columns; j++)
            to[j] = self->adds ? from[j] * derivative(map, results ? results[i * map->columns + j] : 0)
                               : activated(map, from[j] + (bias ? bias[j] : 0));
}

static void activate(rlc_queue *queue, const rlc_device_map *map)
{
    enqueue(queue, (command){run_map, .map = *map});
}

static void activate_back(rlc_queue *queue, const rlc_device_map *map)
{
    enqueue(queue, (command){run_map, .map = *map, .adds = true});
}

static void run_column_sums(const command *self)
{
    const int64_t columns = self->size.columns, count = self->size.rows * columns;
    const float *a = reach_floats(self->a, count), *b = reach_floats(self->b, count);
    float *sums = reach_floats(self->out, columns);
    for (int64_t j = 0; j < columns; j++) {
        double sum = self->adds ? sums[j] : 0;
        for (int64_t at = j; at < count; at += columns) sum += a[at] * (b ? b[at] : 1);
        sums[j] = (float)sum;
    }
}

static void sum_columns(rlc_queue *queue, int32_t rows, int32_t columns, const float *a, const float *b, float *sums,
                        bool adds)
{
    enqueue(queue, (command){run_column_sums, .size = {rows, columns}, a, b, sums, .adds = adds});
}

static void run_norm(const command *self)
{
    const rlc_device_norm *norm = &self->norm;
    const int64_t n = norm->columns;
    const float *weight = reach_floats(norm->weight, n), *bias = reach_floats(norm->bias, n);
    float *x = reach_floats(norm->x, norm->rows * n), *y = reach_floats(self->out, norm->rows * n);
    float *inverse_deviations = reach_floats(norm->inverse_deviations, norm->rows);
    for (int32_t i = 0; i < norm->rows; i++, x += n, y += n) {
        double mean = 0, variance = 0;
        for (int64_t j = 0; j < n; j++) mean += x[j] / (double)n;
        for (int64_t j = 0; j < n; j++) variance += (x[j] - mean) * (x[j] - mean) / (double)n;
        inverse_deviations[i] = (float)(1 / sqrt(variance + norm->eps));
        for (int64_t j = 0; j < n; j++) {
            x[j] = (float)(x[j] - mean) * inverse_deviations[i];
            y[j] = x[j] * weight[j] + bias[j];
        }
    }
}

static void run_norm_back(const command *self)
{
    const rlc_device_norm *norm = &self->norm;
    const int64_t n = norm->columns;
    const float *weight = reach_floats(norm->weight, n), *x = reach_floats(norm->x, norm->rows * n);
    const float *inverse_deviations = reach_floats(norm->inverse_deviations, norm->rows);
    float *gradient = reach_floats(self->out, norm->rows * n);
    for (int32_t i = 0; i < norm->rows; i++, x += n, gradient += n) {
        double mean = 0, along_x = 0;
        for (int64_t j = 0; j < n; j++) {
            gradient[j] *= weight[j];
            mean += gradient[j] / (double)n;
            along_x += gradient[j] * x[j] / (double)n;
        }
        for (int64_t j = 0; j < n; j++)
            gradient[j] = (float)(gradient[j] - mean - x[j] * along_x) * inverse_deviations[i];
    }
}

static void normalise(rlc_queue *queue, const rlc_device_norm *norm, float *y)
{
    enqueue(queue, (command){run_norm, .norm = *norm, .out = y});
}

static void normalise_back(rlc_queue *queue, const rlc_device_norm *norm, float *gradient)
{
    enqueue(queue, (command){run_norm_back, .norm = *norm, .out = gradient});
}

static void run_step(const command *self)
{
    const rlc_step *s = &self->step;
    const float *gradients = reach_floats(s->gradients, s->count);
    float *weights = reach_floats(s->weights, s->count), *target = reach_floats(s->target, s->count);
    float *first = reach_floats(s->first, s->count), *second = reach_floats(s->second, s->count);
    for (int64_t i = 0; i < s->count; i++) {
        const float gradient = gradients[i] * s->gradient_scale + s->penalty * weights[i];
        if (first) first[i] = s->first_decay * first[i] + s->first_share * gradient;
        if (second) second[i] = s->second_decay * second[i] + s->second_share * gradient * gradient;
        const float divisor = second ? sqrtf(second[i] + s->inner_eps) + s->outer_eps : 1;
        weights[i] = s->keep * weights[i] - s->rate * (first ? first[i] : gradient) / divisor;
        if (target) target[i] = s->tau == 1 ? weights[i] : target[i] + s->tau * (weights[i] - target[i]);
    }
}

static void take_step(rlc_queue *queue, const rlc_step *step)
{
    enqueue(queue, (command){run_step, .step = *step});
}

void add_fixture_rows(rlc_device_table *table)
{
    table->multiply = multiply;
    table->activate = activate;
    table->activate_back = activate_back;
    table->sum_columns = sum_columns;
    table->normalise = normalise;
    table->normalise_back = normalise_back;
    table->step = take_step;
}

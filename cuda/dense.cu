/* Dense layers: cuBLAS's products, and what comes between them. */
#include "calls.cuh"

/* cuBLAS sees each matrix transposed, so it takes the factors the other way round. */
void calls::multiply(rlc_queue *queue, const rlc_device_product *p)
{
    const float one = 1, kept = p->adds ? 1 : 0;
    ATTEMPT(queue, cublasSgemm(queue->cublas, p->b_transposed ? CUBLAS_OP_T : CUBLAS_OP_N,
                               p->a_transposed ? CUBLAS_OP_T : CUBLAS_OP_N, p->columns, p->rows, p->depth, &one,
                               p->b.values, p->b.stride, p->a.values, p->a.stride, &kept, p->c.values, p->c.stride));
}

static __device__ float activated(const rlc_device_map &map, float x)
{
    switch (map.activation) {
    case RLC_RELU: return x < 0 ? 0 : x;
    case RLC_LEAKY_RELU: return x < 0 ? map.slope * x : x;
    case RLC_TANH: return tanhf(x);
    case RLC_SIGMOID: return 1 / (1 + expf(-x));
    default: return x;
    }
}

static __device__ float passed_back(const rlc_device_map &map, float gradient, float result)
{
    switch (map.activation) {
    case RLC_RELU: return result > 0 ? gradient : 0;
    case RLC_LEAKY_RELU: return result > 0 ? gradient : map.slope * gradient;
    case RLC_TANH: return gradient * (1 - result * result);
    case RLC_SIGMOID: return gradient * result * (1 - result);
    default: return gradient;
    }
}

static __global__ void map_values(rlc_device_map map, bool backward)
{
    const unsigned i = thread_number();
    const int row = i / map.columns, column = i % map.columns;
    if (row >= map.rows) return;
    const float from = map.from.values[row * map.from.stride + column];
    map.to.values[row * map.to.stride + column] = backward ? passed_back(map, from, map.results ? map.results[i] : 0)
                                                           : activated(map, map.bias ? from + map.bias[column] : from);
}

void calls::activate(rlc_queue *queue, const rlc_device_map *map)
{
    launch(queue, map_values, pieces_of(map->rows * map->columns, THREADS), *map, false);
}

void calls::activate_back(rlc_queue *queue, const rlc_device_map *map)
{
    launch(queue, map_values, pieces_of(map->rows * map->columns, THREADS), *map, true);
}

/* A block takes a sector's worth of columns, and deals their rows to its threads. */
constexpr int BLOCK_COLUMNS = 8, ROW_LANES = THREADS / BLOCK_COLUMNS;

static __global__ void add_columns(int rows, int columns, const float *a, const float *b, float *sums, bool adds)
{
    __shared__ float parts[THREADS];
    const int column = blockIdx.x * BLOCK_COLUMNS + threadIdx.x % BLOCK_COLUMNS, lane = threadIdx.x / BLOCK_COLUMNS;
    float sum = 0;
    if (column < columns) {
#pragma unroll 8
        for (int row = lane; row < rows; row += ROW_LANES)
            sum += a[row * columns + column] * (b ? b[row * columns + column] : 1);
    }
    parts[threadIdx.x] = sum;
    __syncthreads();
    if (lane || column >= columns) return;
    for (int other = 1; other < ROW_LANES; other++) sum += parts[other * BLOCK_COLUMNS + threadIdx.x];
    sums[column] = adds ? sums[column] + sum : sum;
}

void calls::sum_columns(rlc_queue *queue, int32_t rows, int32_t columns, const float *a, const float *b, float *sums,
                        bool adds)
{
    launch(queue, add_columns, pieces_of(columns, BLOCK_COLUMNS), rows, columns, a, b, sums, adds);
}

/* In these two, a warp takes a row. */

static __global__ void normalise_rows(rlc_device_norm norm, float *y)
{
    const int row = thread_number() / WARP, lane = threadIdx.x % WARP, columns = row < norm.rows ? norm.columns : 0;
    float *x = norm.x + row * columns, sum = 0, squares = 0;
    for (int i = lane; i < columns; i += WARP) sum += x[i];
    const float mean = warp_sum(sum) / norm.columns;
    for (int i = lane; i < columns; i += WARP) squares += (x[i] - mean) * (x[i] - mean);
    const float inverse_deviation = 1 / sqrtf(warp_sum(squares) / norm.columns + norm.eps);
    if (columns && !lane) norm.inverse_deviations[row] = inverse_deviation;
    for (int i = lane; i < columns; i += WARP) {
        x[i] = (x[i] - mean) * inverse_deviation;
        y[row * columns + i] = x[i] * norm.weight[i] + norm.bias[i];
    }
}

static __global__ void normalise_rows_back(rlc_device_norm norm, float *gradients)
{
    const int row = thread_number() / WARP, lane = threadIdx.x % WARP, columns = row < norm.rows ? norm.columns : 0;
    const float *x = norm.x + row * columns;
    float *gradient = gradients + row * columns, sum = 0, along_x = 0;
    for (int i = lane; i < columns; i += WARP) {
        sum += gradient[i] * norm.weight[i];
        along_x += gradient[i] * norm.weight[i] * x[i];
    }
    const float mean = warp_sum(sum) / norm.columns, mean_along_x = warp_sum(along_x) / norm.columns;
    for (int i = lane; i < columns; i += WARP)
        gradient[i] = (gradient[i] * norm.weight[i] - mean - x[i] * mean_along_x) * norm.inverse_deviations[row];
}

void calls::normalise(rlc_queue *queue, const rlc_device_norm *norm, float *y)
{
    launch(queue, normalise_rows, pieces_of(norm->rows, WARPS), *norm, y);
}

void calls::normalise_back(rlc_queue *queue, const rlc_device_norm *norm, float *gradient)
{
    launch(queue, normalise_rows_back, pieces_of(norm->rows, WARPS), *norm, gradient);
}

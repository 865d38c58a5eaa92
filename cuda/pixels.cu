/* Bytes to floats, and the max-pool. */
#include "calls.cuh"

/* These kernels only move memory, so each thread keeps several loads under way. */
constexpr int EACH = 4;

constexpr int SIDE = 3, STRIDE = 2;

static __global__ void widen_bytes(unsigned count, const uint8_t *__restrict__ bytes, float *__restrict__ to)
{
#pragma unroll
    for (int k = 0; k < EACH; k++) {
        const unsigned i = (blockIdx.x * EACH + k) * THREADS + threadIdx.x;
        if (i < count) to[i] = bytes[i] * (1.0F / 255);
    }
}

void calls::widen(rlc_queue *queue, int32_t count, const uint8_t *bytes, float *to)
{
    launch(queue, widen_bytes, pieces_of(count, EACH * THREADS), count, bytes, to);
}

static __global__ void pool_windows(rlc_device_pool pool, const float *__restrict__ x, float *__restrict__ y)
{
    const rlc_window &w = pool.window;
    const unsigned i = thread_number(), line = i / w.out_width;
    const int plane = line / w.out_height;
    if (plane >= pool.images * w.channels) return;
    const int top = line % w.out_height * STRIDE - w.top, left = i % w.out_width * STRIDE - w.left;
    x += plane * w.height * w.width;
    float best = -INFINITY;
    int winner = 0;
#pragma unroll
    for (int place = 0; place < SIDE * SIDE; place++) {
        const int row = top + place / SIDE, column = left + place % SIDE;
        const bool inside = row >= 0 && row < w.height && column >= 0 && column < w.width;
        const float value = inside ? x[row * w.width + column] : -INFINITY;
        if (value > best) best = value, winner = place;
    }
    y[i] = best;
    pool.winners[i] = winner;
}

void calls::max_pool(rlc_queue *queue, const rlc_device_pool *pool, const float *x, float *y)
{
    const rlc_window &w = pool->window;
    launch(queue, pool_windows, pieces_of(pool->images * w.channels * w.out_height * w.out_width, THREADS), *pool, x,
           y);
}

/* A thread takes the 2 x 2 pixels at which a window starts. They are also in the windows above it and to its left. A
 * last row and column of threads take the pixels past the last window's start. */
static __global__ void pool_windows_back(rlc_device_pool pool, const float *__restrict__ dy, float *__restrict__ dx)
{
    const rlc_window &w = pool.window;
    const unsigned i = thread_number(), line = i / (w.out_width + 1);
    const int plane = line / (w.out_height + 1), down = line % (w.out_height + 1), across = i % (w.out_width + 1);
    if (plane >= pool.images * w.channels) return;
    float sums[STRIDE][STRIDE] = {};
#pragma unroll
    for (int window = 0; window < 4; window++) {
        const int above = window / 2, before = window % 2, row = down - above, column = across - before;
        const bool exists = row >= 0 && row < w.out_height && column >= 0 && column < w.out_width;
        const int at = (plane * w.out_height + row) * w.out_width + column;
        const int winner = exists ? pool.winners[at] : -1;
        const float gradient = exists ? dy[at] : 0;
#pragma unroll
        for (int pixel = 0; pixel < STRIDE * STRIDE; pixel++) {
            const int y = pixel / STRIDE + above * STRIDE, x = pixel % STRIDE + before * STRIDE;
            if (y < SIDE && x < SIDE && winner == y * SIDE + x) sums[pixel / STRIDE][pixel % STRIDE] += gradient;
        }
    }
#pragma unroll
    for (int pixel = 0; pixel < STRIDE * STRIDE; pixel++) {
        const int row = down * STRIDE - w.top + pixel / STRIDE, column = across * STRIDE - w.left + pixel % STRIDE;
        if (row >= 0 && row < w.height && column >= 0 && column < w.width)
            dx[(plane * w.height + row) * w.width + column] = sums[pixel / STRIDE][pixel % STRIDE];
    }
}

void calls::max_pool_back(rlc_queue *queue, const rlc_device_pool *pool, const float *dy, float *dx)
{
    const rlc_window &w = pool->window;
    const int64_t threads = int64_t{pool->images} * w.channels * (w.out_height + 1) * (w.out_width + 1);
    launch(queue, pool_windows_back, pieces_of(threads, THREADS), *pool, dy, dx);
}

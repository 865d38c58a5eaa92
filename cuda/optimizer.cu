/* The optimizer's two passes. */
#include "calls.cuh"

static __global__ void add_squares(unsigned count, const float *values, double *sums)
{
    __shared__ double parts[WARPS];
    double sum = 0;
#pragma unroll 4
    for (unsigned i = thread_number(); i < count; i += SQUARE_SUMS * THREADS) sum += values[i] * values[i];
    sum = warp_sum(sum);
    if (threadIdx.x % WARP == 0) parts[threadIdx.x / WARP] = sum;
    __syncthreads();
    if (threadIdx.x) return;
    for (int warp = 1; warp < WARPS; warp++) sum += parts[warp];
    sums[blockIdx.x] = sum;
}

double calls::sum_of_squares(rlc_queue *queue, int32_t count, const float *values)
{
    double *sums = reinterpret_cast<double *>(queue->workspace), total = 0;
    launch(queue, add_squares, SQUARE_SUMS, count, values, sums);
    download(queue, queue->square_sums, sums, SQUARE_SUMS * sizeof(double));
    ATTEMPT(queue, cudaStreamSynchronize(queue->stream));
    for (int i = 0; i < SQUARE_SUMS && !queue->failure; i++) total += queue->square_sums[i];
    return total;
}

static __device__ float limited(float value, float most)
{
    return fminf(fmaxf(value, -most), most);
}

static __device__ float zero_if_tiny(float moment)
{
    return fabsf(moment) < RLC_LEAST_MOMENT ? 0 : moment;
}

static __global__ void move_weights(rlc_step s)
{
    const unsigned i = thread_number();
    if (i >= s.count) return;
    const float gradient = limited(s.gradients[i] * s.gradient_scale + s.penalty * s.weights[i], RLC_MAX_GRADIENT);
    float move = gradient;
    if (s.first) {
        move = s.first_decay * s.first[i] + s.first_share * gradient;
        s.first[i] = zero_if_tiny(move);
    }
    move *= s.rate;
    if (s.second) {
        const float second = s.second_decay * s.second[i] + s.second_share * gradient * gradient;
        s.second[i] = zero_if_tiny(second);
        move /= sqrtf(second + s.inner_eps) + s.outer_eps;
    }
    const float weight = s.weights[i] = limited(s.keep * s.weights[i] - move, RLC_MAX_WEIGHT);
    if (s.target) s.target[i] = s.tau == 1 ? weight : s.target[i] + s.tau * (weight - s.target[i]);
}

void calls::step(rlc_queue *queue, const rlc_step *step)
{
    launch(queue, move_weights, pieces_of(step->count, THREADS), *step);
}

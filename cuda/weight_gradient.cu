/* The gradients of a convolution's weight and bias.
 *
 * A warp takes a patch of one channel's taps for some filters, with a position in each lane. The warps of a block go
 * over the same positions, and share the output's gradient. Blocks split the positions, and a second kernel adds their
 * parts up in order. */
#include "calls.cuh"

#include <algorithm>

/* Where sums go: rows like the weight's, and a row for the bias. */
struct destination {
    float *weight, *bias;
    int stride;
    bool adds;
};

static __device__ void deliver(float *to, float sum, bool adds)
{
    *to = adds ? *to + sum : sum;
}

/* An output's position, which moves on a warp's width at a time with no division. */
struct position {
    int image, row, column;

    __device__ position(const rlc_window &w, unsigned number)
        : image(number / w.out_width / w.out_height), row(number / w.out_width % w.out_height),
          column(number % w.out_width)
    {
    }

    __device__ void advance(const rlc_window &w, const position &by)
    {
        image += by.image, row += by.row, column += by.column;
        if (column >= w.out_width) column -= w.out_width, row++;
        if (row >= w.out_height) row -= w.out_height, image++;
    }
};

/* Gives lane i the sum of values[i % COUNT] over its COUNT lanes. At each step it hands half of them to another. */
template <int COUNT> static __device__ float sums_by_lane(const float (&values)[COUNT])
{
    if constexpr (COUNT == 1) {
        return values[0];
    } else {
        constexpr int HALF = COUNT / 2;
        const bool upper = threadIdx.x & HALF;
        float kept[HALF];
#pragma unroll
        for (int i = 0; i < HALF; i++)
            kept[i] = (upper ? values[HALF + i] : values[i]) +
                      __shfl_xor_sync(~0U, upper ? values[i] : values[HALF + i], HALF);
        return sums_by_lane(kept);
    }
}

/* Part number blockIdx.z takes `rounds` positions in each lane, and lies `part_floats` after the one before. */
template <int TALL, int WIDE, int FILTERS>
static __global__ void __launch_bounds__(THREADS)
    sum_patches(rlc_device_convolution layer, const float *dy, int rounds, destination to, int part_floats)
{
    constexpr int TAPS = TALL * WIDE, OWN = FILTERS / WARPS;
    struct __align__(sizeof(float) * OWN) fetched
    {
        float of[OWN];
    };
    __shared__ fetched gradients[2][WARPS][WARP];
    const rlc_window &w = layer.window;
    const int warp = threadIdx.x / WARP, lane = threadIdx.x % WARP, patch = blockIdx.x * WARPS + warp;
    const int across = pieces_of(w.kernel, WIDE), down = pieces_of(w.kernel, TALL), channel = patch / across / down;
    const int first_row = patch / across % down * TALL, first_column = patch % across * WIDE;
    const int first_filter = blockIdx.y * FILTERS, own_filter = first_filter + warp * OWN;
    const int plane = w.out_height * w.out_width;
    const float floor = layer.rectify_input ? 0 : -INFINITY;
    const float *x = layer.x + min(channel, w.channels - 1) * w.height * w.width;

    position at(w, blockIdx.z * rounds * WARP + lane);
    const position step(w, WARP);
    float next[TAPS], sums[TAPS][FILTERS] = {}, bias_sums[OWN] = {};
    fetched next_gradients;
    const auto fetch = [&] {
        const bool exists = at.image < layer.images;
        const int top = at.row * w.stride - w.top + first_row, left = at.column * w.stride - w.left + first_column;
        const float *corner = x + ((at.image * w.channels * w.height + top) * w.width + left);
        const float *output = dy + (at.image * layer.filters * plane + at.row * w.out_width + at.column);
#pragma unroll
        for (int i = 0; i < OWN; i++)
            next_gradients.of[i] = exists ? __ldg(output + min(own_filter + i, layer.filters - 1) * plane) : 0;
#pragma unroll
        for (int tap = 0; tap < TAPS; tap++) {
            const bool inside = exists && static_cast<unsigned>(top + tap / WIDE) < static_cast<unsigned>(w.height) &&
                                static_cast<unsigned>(left + tap % WIDE) < static_cast<unsigned>(w.width);
            next[tap] = inside ? __ldg(corner + tap / WIDE * w.width + tap % WIDE) : 0;
        }
        at.advance(w, step);
    };

    fetch();
    for (int round = 0; round < rounds; round++) {
        float values[TAPS];
        gradients[round % 2][warp][lane] = next_gradients;
#pragma unroll
        for (int i = 0; i < OWN; i++) bias_sums[i] += next_gradients.of[i];
#pragma unroll
        for (int tap = 0; tap < TAPS; tap++) values[tap] = fmaxf(next[tap], floor);
        __syncthreads();
        fetch();
#pragma unroll
        for (int owner = 0; owner < WARPS; owner++) {
            const fetched some = gradients[round % 2][owner][lane];
#pragma unroll
            for (int i = 0; i < TAPS * OWN; i++)
                sums[i / OWN][owner * OWN + i % OWN] += values[i / OWN] * some.of[i % OWN];
        }
    }

    const int part = blockIdx.z * part_floats;
#pragma unroll
    for (int i = 0; i < OWN; i++) {
        const float sum = warp_sum(bias_sums[i]);
        if (!blockIdx.x && !lane && own_filter + i < layer.filters)
            deliver(to.bias + part + own_filter + i, sum, to.adds);
    }
#pragma unroll
    for (int tap = 0; tap < TAPS; tap++) {
        const float sum = warp_sum(sums_by_lane(sums[tap]), FILTERS);
        const int row = first_row + tap / WIDE, column = first_column + tap % WIDE, filter = first_filter + lane;
        if (lane < FILTERS && filter < layer.filters && channel < w.channels && row < w.kernel && column < w.kernel)
            deliver(to.weight + part + ((row * w.kernel + column) * w.channels + channel) * to.stride + filter, sum,
                    to.adds);
    }
}

/* A warp takes a sector's worth of sums, each in several strands. */
constexpr int SUMS = 8, STRANDS = WARP / SUMS;

/* A part is `taps` rows of the weight and one of the bias, unpadded. */
static __global__ void add_parts(const float *parts, int count, int taps, int filters, destination to)
{
    const int i = thread_number() / WARP * SUMS + threadIdx.x % SUMS, strand = threadIdx.x % WARP / SUMS;
    const int row = i / filters, filter = i % filters;
    float sum = 0;
    if (row <= taps) {
#pragma unroll 8
        for (int part = strand; part < count; part += STRANDS) sum += parts[part * (taps + 1) * filters + i];
    }
    sum = warp_sum(sum, SUMS);
    if (!strand && row <= taps)
        deliver(row < taps ? to.weight + row * to.stride + filter : to.bias + filter, sum, to.adds);
}

template <int TALL, int WIDE, int FILTERS>
static void start_sums(rlc_queue *queue, const rlc_device_convolution &layer, const float *dy, const destination &to,
                       int enough_blocks)
{
    constexpr int LEAST_ROUNDS = 8;
    const rlc_window &w = layer.window;
    const int patches = w.channels * pieces_of(w.kernel, TALL) * pieces_of(w.kernel, WIDE);
    const int taps = w.kernel * w.kernel * w.channels, part_floats = (taps + 1) * layer.filters;
    const int all_rounds = pieces_of(layer.images * w.out_height * w.out_width, WARP);
    dim3 blocks(pieces_of(patches, WARPS), pieces_of(layer.filters, FILTERS));
    const int wanted = std::min({enough_blocks / static_cast<int>(blocks.x * blocks.y), all_rounds / LEAST_ROUNDS,
                                 WORKSPACE_FLOATS / part_floats});
    const int rounds = pieces_of(all_rounds, std::max(wanted, 1));
    blocks.z = pieces_of(all_rounds, rounds);
    const destination parts = {queue->workspace, queue->workspace + taps * layer.filters, layer.filters, false};
    launch(queue, sum_patches<TALL, WIDE, FILTERS>, blocks, layer, dy, rounds, blocks.z > 1 ? parts : to, part_floats);
    if (blocks.z > 1)
        launch(queue, add_parts, pieces_of(part_floats, SUMS * WARPS), queue->workspace, blocks.z, taps, layer.filters,
               to);
}

void calls::convolve_back_to_weight(rlc_queue *queue, const rlc_device_convolution *layer, const float *dy,
                                    float *weight_gradient, float *bias_gradient, bool adds)
{
    const destination to = {weight_gradient, bias_gradient, layer->weight.stride, adds};
    if (layer->window.kernel % 2)
        start_sums<3, 3, 16>(queue, *layer, dy, to, 1056);
    else
        start_sums<2, 4, 16>(queue, *layer, dy, to, 1056);
}

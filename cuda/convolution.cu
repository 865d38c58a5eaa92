/* A convolution and its input's gradient, which are one kind of sweep over images.
 *
 * The torsos have too few filters to fill a general product's tiles. So a thread keeps many outputs of a few positions
 * in registers, reads its pixels straight through the cache, and shares only the weights with its block. */
#include "calls.cuh"

struct sweep {
    rlc_window window;
    bool backward;
    int images;
    int depth, source_height, source_width; /* of what is read */
    int outputs, height, width;             /* of what is written */
    const float *source;
    float floor; /* of the source's values: 0 for a ReLU */
    const float *weight;
    int tap_stride, depth_stride, output_stride; /* in the weight */
    const float *bias, *gate, *addend;           /* each can be NULL; the result is 0 where the gate is not positive */
    float *result;
};

/* Along one side, place i of `places` writes at first + i step. Its tap j of `taps` reads the source at
 * first_source + i source_step + j direction, and the weight at first_tap + j step. */
struct axis {
    int places, first, step, first_source, source_step, direction, taps, first_tap;
};

/* Going back, only every stride-th pixel meets a given tap, so there is a sweep for each `phase` below the stride. */
static __device__ axis axis_of(const sweep &s, int size, int padding, int phase)
{
    const int side = s.window.kernel, stride = s.window.stride;
    if (!s.backward) return {size, 0, 1, -padding, stride, 1, side, 0};
    const int first = (phase + stride - padding % stride) % stride;
    return {(size - first + stride - 1) / stride, first, stride, (first + padding) / stride, 1, -1,
            (side - phase + stride - 1) / stride, phase};
}

struct place {
    int image, down, across;
};

static __device__ place place_at(unsigned number, const axis &rows, const axis &columns)
{
    const unsigned line = number / columns.places;
    return {static_cast<int>(line / rows.places), static_cast<int>(line % rows.places),
            static_cast<int>(number % columns.places)};
}

template <int OUTPUTS>
static __device__ void write_results(const sweep &s, int image, int pixel, const float (&sums)[OUTPUTS])
{
    const int first = blockIdx.y * OUTPUTS, plane = s.height * s.width, start = (image * s.outputs + first) * plane;
    constexpr int GROUP = 8; /* whose loads all start before the first store */
#pragma unroll
    for (int group = 0; group < OUTPUTS; group += GROUP) {
        float gates[GROUP], addends[GROUP];
#pragma unroll
        for (int i = 0; i < GROUP; i++) {
            const bool exists = first + group + i < s.outputs;
            gates[i] = exists && s.gate ? __ldg(s.gate + start + pixel + (group + i) * plane) : 1;
            addends[i] = exists && s.addend ? __ldg(s.addend + start + pixel + (group + i) * plane) : 0;
        }
#pragma unroll
        for (int i = 0; i < GROUP; i++)
            if (first + group + i < s.outputs)
                s.result[start + pixel + (group + i) * plane] = (gates[i] > 0 ? sums[group + i] : 0) + addends[i];
    }
}

/* A step is one tap of DEPTH channels. Its values are fetched during the step before. */
template <int PLACES, int OUTPUTS, int DEPTH> static __global__ void __launch_bounds__(THREADS) run_sweep(sweep s)
{
    static_assert(DEPTH * OUTPUTS <= THREADS, "a thread fetches one weight");
    __shared__ __align__(16) float weights[2][DEPTH][OUTPUTS];
    const axis rows = axis_of(s, s.height, s.window.top, blockIdx.z / s.window.stride);
    const axis columns = axis_of(s, s.width, s.window.left, blockIdx.z % s.window.stride);
    const unsigned first = blockIdx.x * PLACES * THREADS, count = s.images * rows.places * columns.places;
    if (first >= count) return;

    const int plane = s.source_height * s.source_width;
    int tops[PLACES], lefts[PLACES], starts[PLACES];
    float sums[PLACES][OUTPUTS];
#pragma unroll
    for (int p = 0; p < PLACES; p++) {
        const place at = place_at(min(first + p * THREADS + threadIdx.x, count - 1), rows, columns);
        tops[p] = rows.first_source + at.down * rows.source_step;
        lefts[p] = columns.first_source + at.across * columns.source_step;
        starts[p] = at.image * s.depth * plane + tops[p] * s.source_width + lefts[p];
#pragma unroll
        for (int o = 0; o < OUTPUTS; o++)
            sums[p][o] = s.bias ? __ldg(s.bias + min(static_cast<int>(blockIdx.y) * OUTPUTS + o, s.outputs - 1)) : 0;
    }

    const int own_depth = threadIdx.x % DEPTH, own_output = threadIdx.x / DEPTH;
    const int output = blockIdx.y * OUTPUTS + own_output;
    int channel = 0, down = 0, across = 0;
    float next[PLACES][DEPTH], next_weight;
    const auto fetch = [&] {
        const int tap =
            (rows.first_tap + down * rows.step) * s.window.kernel + columns.first_tap + across * columns.step;
        const bool weighs = own_output < OUTPUTS && output < s.outputs && channel + own_depth < s.depth;
        const int weight_at = tap * s.tap_stride + (channel + own_depth) * s.depth_stride + output * s.output_stride;
        next_weight = weighs ? __ldg(s.weight + weight_at) : 0;
        const int dy = down * rows.direction, dx = across * columns.direction;
#pragma unroll
        for (int p = 0; p < PLACES; p++) {
            const bool inside = static_cast<unsigned>(tops[p] + dy) < static_cast<unsigned>(s.source_height) &&
                                static_cast<unsigned>(lefts[p] + dx) < static_cast<unsigned>(s.source_width);
            const float *pixel = s.source + (starts[p] + dy * s.source_width + dx);
#pragma unroll
            for (int d = 0; d < DEPTH; d++) /* past the last channel, the weights are 0 */
                next[p][d] = inside ? __ldg(pixel + min(channel + d, s.depth - 1) * plane) : 0;
        }
        if (++across == columns.taps) across = 0, down++;
        if (down == rows.taps) down = 0, channel += DEPTH;
    };

    const int steps = pieces_of(s.depth, DEPTH) * rows.taps * columns.taps;
    if (steps) fetch();
    for (int step = 0; step < steps; step++) {
        float(&shared)[DEPTH][OUTPUTS] = weights[step % 2];
        float values[PLACES][DEPTH];
        if (own_output < OUTPUTS) shared[own_depth][own_output] = next_weight;
#pragma unroll
        for (int i = 0; i < PLACES * DEPTH; i++)
            values[i / DEPTH][i % DEPTH] = fmaxf(next[i / DEPTH][i % DEPTH], s.floor);
        __syncthreads();
        if (step + 1 < steps) fetch();
#pragma unroll
        for (int i = 0; i < DEPTH * OUTPUTS; i++) {
            const int d = i / OUTPUTS, o = i % OUTPUTS;
#pragma unroll
            for (int p = 0; p < PLACES; p++) sums[p][o] = fmaf(values[p][d], shared[d][o], sums[p][o]);
        }
    }

#pragma unroll
    for (int p = 0; p < PLACES; p++) {
        const unsigned number = first + p * THREADS + threadIdx.x;
        if (number >= count) return;
        const place at = place_at(number, rows, columns);
        const int row = rows.first + at.down * rows.step, column = columns.first + at.across * columns.step;
        write_results(s, at.image, row * s.width + column, sums[p]);
    }
}

/* Launches these tiles if there are at least `least` of them. */
template <int PLACES, int OUTPUTS, int DEPTH> static bool try_tiles(rlc_queue *queue, const sweep &s, int least)
{
    const int phases = s.backward ? s.window.stride : 1;
    const int places = s.images * pieces_of(s.height, phases) * pieces_of(s.width, phases);
    const dim3 blocks(pieces_of(places, PLACES * THREADS), pieces_of(s.outputs, OUTPUTS), phases * phases);
    if (int64_t{blocks.x} * blocks.y * blocks.z < least) return false;
    launch(queue, run_sweep<PLACES, OUTPUTS, DEPTH>, blocks, s);
    return true;
}

static void start_sweep(rlc_queue *queue, const sweep &s)
{
    if (try_tiles<4, 16, 4>(queue, s, 256)) return;
    try_tiles<1, 8, 16>(queue, s, 0);
}

void calls::convolve(rlc_queue *queue, const rlc_device_convolution *layer, const float *bias, const float *addend,
                     float *y)
{
    const rlc_window &w = layer->window;
    start_sweep(queue, {.window = w,
                        .backward = false,
                        .images = layer->images,
                        .depth = w.channels,
                        .source_height = w.height,
                        .source_width = w.width,
                        .outputs = layer->filters,
                        .height = w.out_height,
                        .width = w.out_width,
                        .source = layer->x,
                        .floor = layer->rectify_input ? 0 : -INFINITY,
                        .weight = layer->weight.values,
                        .tap_stride = w.channels * layer->weight.stride,
                        .depth_stride = layer->weight.stride,
                        .output_stride = 1,
                        .bias = bias,
                        .gate = nullptr,
                        .addend = addend,
                        .result = y});
}

void calls::convolve_back_to_x(rlc_queue *queue, const rlc_device_convolution *layer, const float *dy,
                               const float *addend, float *dx)
{
    const rlc_window &w = layer->window;
    start_sweep(queue, {.window = w,
                        .backward = true,
                        .images = layer->images,
                        .depth = layer->filters,
                        .source_height = w.out_height,
                        .source_width = w.out_width,
                        .outputs = w.channels,
                        .height = w.height,
                        .width = w.width,
                        .source = dy,
                        .floor = -INFINITY,
                        .weight = layer->weight.values,
                        .tap_stride = w.channels * layer->weight.stride,
                        .depth_stride = 1,
                        .output_stride = layer->weight.stride,
                        .bias = nullptr,
                        .gate = layer->rectify_input ? layer->x : nullptr,
                        .addend = addend,
                        .result = dx});
}

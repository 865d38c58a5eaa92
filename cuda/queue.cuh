/* A queue is a CUDA stream, with all that its work needs. */
#ifndef RLC_CUDA_QUEUE_CUH
#define RLC_CUDA_QUEUE_CUH

#include "tensor/device/table.h"

#include <cublas_v2.h>
#include <cuda_runtime.h>

constexpr int WARP = 32, THREADS = 128, WARPS = THREADS / WARP;
constexpr int WORKSPACE_FLOATS = 1 << 22;
constexpr int SQUARE_SUMS = 512;

struct rlc_queue {
    int device;
    cudaStream_t stream, uploads;
    cudaEvent_t uploaded;
    cublasHandle_t cublas;
    float *workspace;    /* for one call at a time */
    double *square_sums; /* [SQUARE_SUMS] of staging memory */
    const char *failure; /* the first, or NULL */
};

/* The host program may have chosen another GPU for this thread, and keeps its choice. */
class on_device
{
  public:
    explicit on_device(const rlc_queue *queue);
    ~on_device();

  private:
    int own, hosts;
};

/* Makes a call that returns a status of CUDA's or cuBLAS's, unless an earlier one has failed. */
#define ATTEMPT(queue, call)                   \
    do {                                       \
        if ((queue)->failure) break;           \
        const on_device chosen(queue);         \
        (queue)->failure = failure_text(call); \
    } while (0)

const char *failure_text(cudaError_t status);
const char *failure_text(cublasStatus_t status);

__host__ __device__ constexpr int pieces_of(int64_t total, int64_t each)
{
    return static_cast<int>((total + each - 1) / each);
}

template <typename... Parameters, typename... Arguments>
void launch(rlc_queue *queue, void (*kernel)(Parameters...), dim3 blocks, Arguments... arguments)
{
    cudaLaunchConfig_t config = {};
    config.gridDim = blocks;
    config.blockDim = THREADS;
    config.stream = queue->stream;
    ATTEMPT(queue, cudaLaunchKernelEx(&config, kernel, arguments...));
}

__device__ inline unsigned thread_number()
{
    return blockIdx.x * THREADS + threadIdx.x;
}

/* Over the lanes that are a multiple of `apart` from this one. No sum here uses atomics, so results repeat. */
template <typename Number> __device__ Number warp_sum(Number value, int apart = 1)
{
    for (int distance = WARP / 2; distance >= apart; distance /= 2) value += __shfl_xor_sync(~0U, value, distance);
    return value;
}

#endif

/* Queues, memory and copies. */
#include "calls.cuh"

#include <stdio.h>
#include <stdlib.h>

/* A smaller upload is over before a second stream could hide it. */
constexpr int64_t LARGE_UPLOAD = 1 << 18;

on_device::on_device(const rlc_queue *queue) : own(queue->device), hosts(queue->device)
{
    cudaGetDevice(&hosts);
    if (hosts != own) cudaSetDevice(own);
}

on_device::~on_device()
{
    if (hosts != own) cudaSetDevice(hosts);
}

const char *failure_text(cudaError_t status)
{
    return status ? cudaGetErrorString(status) : nullptr;
}

const char *failure_text(cublasStatus_t status)
{
    return status ? cublasGetStatusString(status) : nullptr;
}

rlcore_status calls::open(bool urgent, rlc_queue **out, char *text)
{
    rlc_queue *queue = static_cast<rlc_queue *>(calloc(1, sizeof *queue));
    if (!queue) {
        snprintf(text, RLC_DEVICE_TEXT, "out of memory");
        return RLCORE_ERROR_MEMORY;
    }
    cudaDeviceProp properties = {};
    queue->failure = failure_text(cudaGetDevice(&queue->device));
    ATTEMPT(queue, cudaGetDeviceProperties(&properties, queue->device));
    ATTEMPT(queue, cudaStreamCreateWithPriority(&queue->stream, cudaStreamNonBlocking, urgent ? -1 : 0));
    ATTEMPT(queue, cudaStreamCreateWithFlags(&queue->uploads, cudaStreamNonBlocking));
    ATTEMPT(queue, cudaEventCreateWithFlags(&queue->uploaded, cudaEventDisableTiming));
    ATTEMPT(queue, cudaMalloc(&queue->workspace, WORKSPACE_FLOATS * sizeof(float)));
    ATTEMPT(queue, cudaMallocHost(&queue->square_sums, SQUARE_SUMS * sizeof(double)));
    ATTEMPT(queue, cublasCreate(&queue->cublas));
    ATTEMPT(queue, cublasSetStream(queue->cublas, queue->stream));
    ATTEMPT(queue, cublasSetWorkspace(queue->cublas, queue->workspace, WORKSPACE_FLOATS * sizeof(float)));
    if (queue->failure) {
        snprintf(text, RLC_DEVICE_TEXT, "the GPU cannot be opened: %s", queue->failure);
        close(queue);
        return RLCORE_ERROR_SYSTEM;
    }
    snprintf(text, RLC_DEVICE_TEXT, "%s", properties.name);
    *out = queue;
    return RLCORE_OK;
}

void calls::close(rlc_queue *queue)
{
    const on_device chosen(queue);
    if (queue->cublas) cublasDestroy(queue->cublas);
    cudaFreeHost(queue->square_sums);
    cudaFree(queue->workspace);
    if (queue->uploaded) cudaEventDestroy(queue->uploaded);
    if (queue->uploads) cudaStreamDestroy(queue->uploads);
    if (queue->stream) cudaStreamDestroy(queue->stream);
    free(queue);
}

rlcore_status calls::allocate(rlc_queue *queue, int64_t bytes, bool staging, void **out, char *text)
{
    const on_device chosen(queue);
    const cudaError_t status = staging ? cudaMallocHost(out, bytes) : cudaMalloc(out, bytes);
    if (!status) return RLCORE_OK;
    size_t vacant = 0, total = 0;
    cudaMemGetInfo(&vacant, &total);
    if (staging || status != cudaErrorMemoryAllocation)
        snprintf(text, RLC_DEVICE_TEXT, "%s", cudaGetErrorString(status));
    else
        snprintf(text, RLC_DEVICE_TEXT, "it has %zu MiB free, of %zu", vacant >> 20, total >> 20);
    return status == cudaErrorMemoryAllocation ? RLCORE_ERROR_MEMORY : RLCORE_ERROR_SYSTEM;
}

void calls::release(rlc_queue *queue, void *block, bool staging)
{
    const on_device chosen(queue);
    staging ? cudaFreeHost(block) : cudaFree(block);
}

bool calls::is_busy(rlc_queue *queue)
{
    const on_device chosen(queue);
    return cudaStreamQuery(queue->stream) == cudaErrorNotReady;
}

rlcore_status calls::wait(rlc_queue *queue, char *text)
{
    ATTEMPT(queue, cudaStreamSynchronize(queue->stream));
    if (!queue->failure) return RLCORE_OK;
    snprintf(text, RLC_DEVICE_TEXT, "%s", queue->failure);
    return RLCORE_ERROR_SYSTEM;
}

void calls::upload(rlc_queue *queue, void *to, const void *host, int64_t bytes)
{
    const bool aside = bytes >= LARGE_UPLOAD;
    ATTEMPT(queue, cudaMemcpyAsync(to, host, bytes, cudaMemcpyHostToDevice, aside ? queue->uploads : queue->stream));
    if (!aside) return;
    ATTEMPT(queue, cudaEventRecord(queue->uploaded, queue->uploads));
    ATTEMPT(queue, cudaStreamWaitEvent(queue->stream, queue->uploaded));
}

void calls::download(rlc_queue *queue, void *host, const void *from, int64_t bytes)
{
    ATTEMPT(queue, cudaMemcpyAsync(host, from, bytes, cudaMemcpyDeviceToHost, queue->stream));
}

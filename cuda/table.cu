/* The library's one export. */
#include "calls.cuh"

#include <stdio.h>
#include <string.h>

static constexpr rlc_device_table table = {
    .open = calls::open,
    .close = calls::close,
    .allocate = calls::allocate,
    .release = calls::release,
    .is_busy = calls::is_busy,
    .wait = calls::wait,
    .upload = calls::upload,
    .download = calls::download,
    .widen = calls::widen,
    .multiply = calls::multiply,
    .activate = calls::activate,
    .activate_back = calls::activate_back,
    .sum_columns = calls::sum_columns,
    .normalise = calls::normalise,
    .normalise_back = calls::normalise_back,
    .convolve = calls::convolve,
    .convolve_back_to_x = calls::convolve_back_to_x,
    .convolve_back_to_weight = calls::convolve_back_to_weight,
    .max_pool = calls::max_pool,
    .max_pool_back = calls::max_pool_back,
    .sum_of_squares = calls::sum_of_squares,
    .step = calls::step,
};

static void explain(cudaError_t status, char *text)
{
    int driver = 0;
    cudaDriverGetVersion(&driver);
    if (!driver)
        snprintf(text, RLC_DEVICE_TEXT, "no GPU was found: NVIDIA's driver is not installed");
    else if (status == cudaErrorInsufficientDriver)
        snprintf(text, RLC_DEVICE_TEXT, "NVIDIA's driver is too old: it runs CUDA %d.%d, but %d.%d is needed",
                 driver / 1000, driver % 1000 / 10, CUDART_VERSION / 1000, CUDART_VERSION % 1000 / 10);
    else
        snprintf(text, RLC_DEVICE_TEXT, "no GPU was found: %s", cudaGetErrorString(status));
}

extern "C" RLCORE_API rlc_device_finder rlcore_cuda_find;

rlcore_status rlcore_cuda_find(const char *version, const rlc_device_table **out, char *text)
{
    if (strcmp(version, RLC_VERSION) != 0) {
        snprintf(text, RLC_DEVICE_TEXT, "librlcore_cuda is version %s, but rlcore is %s", RLC_VERSION, version);
        return RLCORE_ERROR_SYSTEM;
    }
    int count;
    const cudaError_t status = cudaGetDeviceCount(&count);
    if (status) {
        explain(status, text);
        return RLCORE_ERROR_SYSTEM;
    }
    *out = &table;
    return RLCORE_OK;
}

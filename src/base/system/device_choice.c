#include "base/system/device_choice.h"

#include "base/system/library.h"

rlcore_status rlc_find_cuda(const rlc_device_table **out)
{
#if RLC_LOADS_CUDA
    rlc_any_function *find;
    RLC_TRY(rlc_library_function(RLC_CUDA_LIBRARY, "rlcore_cuda_find", &find));
    char text[RLC_DEVICE_TEXT];
    const rlcore_status status = ((rlc_device_finder *)find)(RLC_VERSION, out, text);
    return status ? rlc_fail(status, "%s", text) : RLCORE_OK;
#else
    (void)out;
    return rlc_fail(RLCORE_ERROR_SYSTEM, "this library was built without CUDA");
#endif
}

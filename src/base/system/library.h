/* Shared libraries that are loaded on request. */
#ifndef RLC_BASE_SYSTEM_LIBRARY_H
#define RLC_BASE_SYSTEM_LIBRARY_H

#include "base/status.h"

#if defined(_WIN32)
#define RLC_OPENBLAS_LIBRARY "libopenblas.dll"
#elif defined(__APPLE__)
#define RLC_OPENBLAS_LIBRARY "libopenblas.0.dylib"
#else
#define RLC_OPENBLAS_LIBRARY "libopenblas.so.0"
#endif

#define RLC_CUDA_LIBRARY "librlcore_cuda.so"

typedef void rlc_any_function(void);

/* Finds `name` in a library, which then stays loaded, because its threads run its code. */
rlcore_status rlc_library_function(const char *file, const char *name, rlc_any_function **out);

#endif

#include "base/float_mode.h"

#if defined(__SSE2__)
#include <xmmintrin.h>

/* MXCSR with flush-to-zero, denormals-are-zero and every trap masked. The low six bits are flags, not controls. */
enum { OUR_MODE = 0x9FC0, CONTROL_BITS = 0xFFC0 };

static rlc_float_mode read_mode(void)
{
    return _mm_getcsr();
}

static void write_mode(rlc_float_mode mode)
{
    _mm_setcsr(mode);
}
#else
/* Other targets keep the host's mode. */
enum { OUR_MODE = 0, CONTROL_BITS = 0 };

static rlc_float_mode read_mode(void)
{
    return 0;
}

static void write_mode(rlc_float_mode mode)
{
    (void)mode;
}
#endif

rlc_float_mode rlc_float_enter(void)
{
    const rlc_float_mode host_mode = read_mode();
    /* Keeping the flags spares the pipeline flush that some CPUs take when one is cleared. */
    if ((host_mode & CONTROL_BITS) != OUR_MODE) write_mode(OUR_MODE | (host_mode & ~(rlc_float_mode)CONTROL_BITS));
    return host_mode;
}

void rlc_float_leave(rlc_float_mode host_mode)
{
    if ((host_mode & CONTROL_BITS) != OUR_MODE) write_mode(host_mode);
}

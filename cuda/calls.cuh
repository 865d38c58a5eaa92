/* The table's members. */
#ifndef RLC_CUDA_CALLS_CUH
#define RLC_CUDA_CALLS_CUH

#include "queue.cuh"

#include <type_traits>

#define DECLARE(member) std::remove_pointer_t<decltype(rlc_device_table::member)> member

namespace calls
{
/* queue.cu */
DECLARE(open);
DECLARE(close);
DECLARE(allocate);
DECLARE(release);
DECLARE(is_busy);
DECLARE(wait);
DECLARE(upload);
DECLARE(download);

/* dense.cu */
DECLARE(multiply);
DECLARE(activate);
DECLARE(activate_back);
DECLARE(sum_columns);
DECLARE(normalise);
DECLARE(normalise_back);

/* convolution.cu and weight_gradient.cu */
DECLARE(convolve);
DECLARE(convolve_back_to_x);
DECLARE(convolve_back_to_weight);

/* pixels.cu */
DECLARE(widen);
DECLARE(max_pool);
DECLARE(max_pool_back);

/* optimizer.cu */
DECLARE(sum_of_squares);
DECLARE(step);
} // namespace calls

#endif

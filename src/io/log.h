/* What the library does with a log, beyond the public functions. */
#ifndef RLC_IO_LOG_H
#define RLC_IO_LOG_H

#include "base/status.h"

/* Drops what was logged after `step`, and keeps the folder locked. */
rlcore_status rlc_log_rewind(rlcore_log *log, int64_t step);

#endif

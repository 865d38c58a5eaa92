/* What kinds of value each input has had. */
#ifndef RLC_LEARNER_WATCH_INPUTS_H
#define RLC_LEARNER_WATCH_INPUTS_H

#include "policy/encoder.h"

#include <string.h>

enum {
    RLC_SEEN_CHANGED = 1,
    RLC_SEEN_TINY = 2,       /* see rlc_is_tiny() */
    RLC_SEEN_ORDINARY = 4,   /* neither 0 nor tiny */
    RLC_SEEN_GRADED = 8,     /* neither 0 nor 1 */
    RLC_SEEN_LARGE = 16,     /* beyond RLC_LARGE_INPUT */
    RLC_SEEN_ENDS_VARY = 32, /* among the last rows of the longest episodes */
    RLC_SEEN_ENTRY = 64,     /* its list has had one */
};

#define RLC_LARGE_INPUT 100

typedef struct rlc_input_watch {
    const rlc_encoder *encoder;
    float *first;
    float *last; /* the inputs on the last step of an episode of `last_length` steps */
    int64_t last_length;
    uint8_t *seen; /* for each input; see rlc_first_entry_input() */
    bool cleared;  /* every input has changed and been ordinary, so most rows need no look */
} rlc_input_watch;

/* Free it even if this fails. */
rlcore_status rlc_input_watch_init(rlc_input_watch *self, const rlcore_context *context, const rlc_encoder *encoder);
void rlc_input_watch_free(rlc_input_watch *self, const rlcore_context *context);

void rlc_input_watch_start(rlc_input_watch *self, const void *first_row);
void rlc_input_watch_add(rlc_input_watch *self, const void *row);

/* For the row before step number `length`, the most that an episode has had. */
void rlc_input_watch_add_last(rlc_input_watch *self, const void *row, int64_t length);

/* Whether some input tells the longest episodes' last step from a first one. */
bool rlc_input_watch_has_clock(const rlc_input_watch *self);

void rlc_input_watch_visit(rlc_input_watch *self, rlc_visitor *visitor);

#endif

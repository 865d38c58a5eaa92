/* Findings about demonstrations. */
#include "agent/advice/finding.h"

#include <inttypes.h>

static void check_none(const rlc_case *seen, rlc_text *text)
{
    if (seen->learner->algorithm->source->clones && !seen->learner->cloning.store.replay.added &&
        !seen->watch->came_trained && rlc_has_watched(seen, 1000, 16))
        rlc_text_append(text, "bc learns only from what it is shown; call demonstrate in place of act while the player "
                              "is in control, or add a recording");
}

const rlc_finding rlc_no_demonstrations = {"No demonstrations", check_none, .stops_learning = true};

static void check_forgotten(const rlc_case *seen, rlc_text *text)
{
    const rlc_demonstrations *store = &seen->learner->cloning.store;
    const int64_t forgotten = rlc_oldest_demonstration(store) - store->first_taught;
    if (forgotten > 0)
        rlc_text_append(text,
                        "the oldest %" PRId64 " demonstrated steps have made room for newer ones; raise "
                        "demonstration_size, which is %d, to keep them all",
                        forgotten, store->replay.capacity);
}

const rlc_finding rlc_demonstrations_forgotten = {"Demonstrations forgotten", check_forgotten, .stops_learning = false};

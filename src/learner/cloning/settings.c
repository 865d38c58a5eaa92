#include "learner/cloning/settings.h"

#include "base/maths.h"

#define SETTING(...) RLC_SETTING(rlc_cloning_settings, __VA_ARGS__, .before = RLC_ANY_VALUE)

const rlc_setting rlc_demonstration_table[] = {
    SETTING(demonstration_size, RLC_INTEGER, "0", 0, 1e9,
            "Demonstrated steps that are kept, newest first; 0 for what fits in 32 MiB, up to 50000, or four times "
            "that in bc"),
    SETTING(cloning_updates, RLC_INTEGER, "2", 0, 1000, "Updates of pure cloning that a demonstrated step makes due",
            .changeable = true),
    {0},
};

const rlc_setting rlc_guidance_table[] = {
    SETTING(cloning_batch_size, RLC_INTEGER, "64", 1, 65536, "Demonstrated steps that an update clones"),
    SETTING(cloning_rate, RLC_NUMBER, "0.001", 0, 10, "Step size in an update of pure cloning", .changeable = true),
    SETTING(cloning_weight, RLC_NUMBER, "1", 0, 1e6,
            "Weight of cloning in the other updates, just after a demonstration", .changeable = true),
    SETTING(cloning_half_life, RLC_INTEGER, "200", 0, 1e9,
            "Updates after which that weight has halved, on its way to 0; 0 keeps it", .changeable = true),
    {0},
};

void rlc_suit_cloning(rlc_cloning_settings *settings, const rlc_space_settings *space_settings, int32_t factor)
{
    if (settings->demonstration_size) return;
    rlc_spaces spaces;
    const int32_t row_bytes =
        rlc_spaces_init(&spaces, space_settings) ? INT32_MAX : spaces.row_bytes + 4 * spaces.action_size + 24;
    settings->demonstration_size = factor * rlc_min(rlc_max((32 << 20) / row_bytes, 1), 50000);
}

#include "learner/matches/settings.h"

#include "base/status.h"

#define SETTING(...) RLC_SETTING(rlc_match_settings, __VA_ARGS__, .before = RLC_ANY_VALUE, .needs = "players!=1")

const rlc_setting rlc_match_table[] = {
    RLC_SETTING(rlc_match_settings, players, RLC_INTEGER, "1", 1, RLC_MAX_PLAYERS,
                "Seats in a match, all of which the agent can play; slot match * players + seat is one", .before = "1"),
    SETTING(teams, RLC_INTEGERS, "", 0, RLC_MAX_PLAYERS, "The team of each seat; empty if each plays alone"),
    SETTING(pool_size, RLC_INTEGER, "10", 1, 256, "Past selves that the agent keeps"),
    SETTING(pool_interval, RLC_COUNT, "0", 0, RLC_MAX_COUNT,
            "Steps from one past self to the next; 0 for an eighth of the steps so far, and at least 5000",
            .changeable = true),
    SETTING(pool_share, RLC_NUMBER, "0.2", 0, 1, "Share of the matches in which a past self plays one team",
            .changeable = true),
    {0},
};

rlcore_status rlc_check_match_settings(const rlc_match_settings *settings, int32_t slots)
{
    if (slots % settings->players)
        return rlc_fail(RLCORE_ERROR_ARGUMENT,
                        "slots is %d, but must be a multiple of players, %d: each seat takes one", slots,
                        settings->players);
    if (settings->teams.count && settings->teams.count != settings->players)
        return rlc_fail(RLCORE_ERROR_ARGUMENT, "teams has %d numbers, but must have one for each of the %d players",
                        settings->teams.count, settings->players);
    return RLCORE_OK;
}

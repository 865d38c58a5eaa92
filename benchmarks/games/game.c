#include "game.h"

#include <string.h>

static const game *const games[] = {
    &game_orchard, &game_courier, &game_duel,   &game_kiln, &game_hovercraft, &game_turret, &game_cave,
    &game_battery, &game_mole,    &game_cannon, &game_tram, &game_harvester,  &game_arena,  NULL,
};

const game *game_at(int32_t index)
{
    for (int32_t i = 0; games[i]; i++)
        if (i == index) return games[i];
    return NULL;
}

static const game *find(const game *const *list, const char *name)
{
    while (*list && strcmp((*list)->name, name) != 0) list++;
    return *list;
}

const game *game_named(const char *name)
{
    static const game *const unlisted[] = {&game_vault,      &game_vault_glider, &game_arena_lists, &game_arena_few,
                                           &game_arena_vast, &game_arena_team,   &game_targets,     NULL};
    return find(games, name) ? find(games, name) : find(unlisted, name);
}

const char *game_action_kind(const game *rules)
{
    if (!rules->values) return "discrete";
    return rules->options ? "mixed" : "continuous";
}

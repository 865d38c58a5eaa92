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

const game *game_named(const char *name)
{
    if (strcmp(game_vault.name, name) == 0) return &game_vault;
    if (strcmp(game_vault_glider.name, name) == 0) return &game_vault_glider;
    for (int32_t i = 0; games[i]; i++)
        if (strcmp(games[i]->name, name) == 0) return games[i];
    return NULL;
}

const char *game_action_kind(const game *rules)
{
    if (!rules->values) return "discrete";
    return rules->options ? "mixed" : "continuous";
}

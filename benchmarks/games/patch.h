/* A game for one player as it was before a patch. */
#ifndef BENCHMARKS_GAMES_PATCH_H
#define BENCHMARKS_GAMES_PATCH_H

#include "game.h"

/* It lacks the last input, and the last option or continuous value if two options or one value remain. Its
 * script is of no use, and only the latest game that this has returned works. */
game game_before_patch(const game *rules);

#endif

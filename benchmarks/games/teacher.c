#include "teacher.h"

#include "scoring.h"

#include <math.h>

/* The next option that is allowed, and each value mirrored. */
static void spoil(const game *rules, const float *row, float *action)
{
    if (rules->options) {
        int32_t option = (int32_t)*action;
        do option = (option + 1) % rules->options;
        while (rules->masked && row[rules->inputs + option] == 0);
        *action++ = (float)option;
    }
    for (int32_t i = 0; i < rules->values; i++) action[i] = rules->low[i] + rules->high[i] - action[i];
}

void game_teacher_act(game_teacher *self, int32_t count, const float *rows, float *actions)
{
    const game *rules = self->rules;
    for (int32_t i = 0; i < count; i++, rows += game_row_floats(rules), actions += game_action_floats(rules)) {
        rules->script(rows, actions);
        if (self->flaw == GAME_CLUMSY && dice_chance(&self->luck, self->size))
            game_random_action(rules, rows, &self->luck, actions);
        if (self->flaw == GAME_MISTAKEN && rows[0] > self->size) spoil(rules, rows, actions);
        float *values = actions + (rules->options > 0);
        for (int32_t j = 0; j < rules->values; j++) values[j] = game_clamp(values[j], rules->low[j], rules->high[j]);
    }
}

static rlcore_status play(void *user, const game *rules, int32_t count, const int32_t *slots, float *rows,
                          float *actions)
{
    (void)rules, (void)slots;
    game_teacher_act(user, count, rows, actions);
    return RLCORE_OK;
}

game_teacher game_teacher_with(const game *rules, game_flaw flaw, uint64_t seed)
{
    game_teacher best = {rules, flaw, .score = 1};
    const double random = game_random_return(rules), scripted = game_scripted_return(rules);
    const int32_t halvings = flaw == GAME_FLAWLESS ? 0 : flaw == GAME_CLUMSY ? 8 : 22;
    float harmless = flaw == GAME_CLUMSY ? 0 : 32768, ruinous = flaw == GAME_CLUMSY ? 1 : -32768;
    for (int32_t i = 0; i < halvings; i++) {
        game_teacher tried = {rules, flaw, .size = 0.5F * (harmless + ruinous)};
        (void)game_mean_return(rules, play, &tried, &tried.score);
        tried.score = (tried.score - random) / (scripted - random);
        *(tried.score > 0.5 ? &harmless : &ruinous) = tried.size;
        if (!i || fabs(tried.score - 0.5) < fabs(best.score - 0.5)) best = tried;
    }
    best.luck = (dice){~seed};
    return best;
}

#include "scene.h"

#include <string.h>

typedef struct copy {
    int32_t step, length;
} copy;

static int32_t create(void *user, void **instance)
{
    copy *made = malloc(sizeof *made);
    if (made) made->length = ((const scene *)user)->length;
    *instance = made;
    return !made;
}

static void destroy(void *user, void *instance)
{
    (void)user;
    free(instance);
}

static int32_t reset(void *instance, uint64_t seed, void *observation)
{
    (void)seed;
    ((copy *)instance)->step = 0;
    *(float *)observation = 1;
    return 0;
}

static int32_t step(void *instance, const float *action, void *observation, float *reward, uint8_t *end)
{
    (void)action;
    copy *c = instance;
    *(float *)observation = *reward = 1;
    *end = ++c->step == c->length;
    return 0;
}

void scene_draw(int32_t steps, uint8_t *rgb)
{
    for (int32_t i = 0; i < SCENE_BYTES; i++) rgb[i] = (uint8_t)(i % 100);
    memset(rgb + 3 * (steps / 2 * 47 % (SCENE_WIDTH * SCENE_HEIGHT)), 255, 3);
}

static int32_t render(void *instance, uint8_t *rgb)
{
    scene_draw(((const copy *)instance)->step, rgb);
    return 0;
}

rlcore_env *scene_create(scene *s)
{
    rlcore_env_callbacks table = {.size = sizeof table, .time_limit = s->time_limit, .user = s, .name = s->name};
    table.spaces = "observation_shape=1 discrete_actions=2";
    table.create = create, table.destroy = destroy, table.reset = reset, table.step = step;
    if (s->frames_per_second) {
        table.frame_width = SCENE_WIDTH, table.frame_height = SCENE_HEIGHT;
        table.frames_per_second = s->frames_per_second, table.render = render;
    }
    rlcore_env *env;
    assert_ok(rlcore_env_create_custom(NULL, &table, 1, 0, &env));
    return env;
}

int32_t occurrences(const char *text, const char *part)
{
    int32_t count = 0;
    for (size_t length = strlen(part); *text; text++) count += *text == *part && strncmp(text, part, length) == 0;
    return count;
}

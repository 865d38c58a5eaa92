#include "base/random.h"
#include "report/palette.h"
#include "scene.h"

#include <gif_lib.h>
#include <string.h>

static rlcore_policy *untrained_policy(const rlcore_env *env)
{
    rlcore_config *config;
    rlcore_agent *agent;
    rlcore_policy *policy;
    assert_ok(rlcore_config_create(NULL, "reinforce", &config));
    assert_ok(rlcore_env_write_spaces(env, config));
    assert_ok(rlcore_config_set(config, "hidden", "4"));
    assert_ok(rlcore_agent_create(NULL, config, &agent));
    assert_ok(rlcore_policy_create(NULL, agent, &policy));
    rlcore_agent_destroy(agent);
    rlcore_config_destroy(config);
    return policy;
}

/* Paints a decoded frame over `screen`, and returns its delay. */
static int32_t show(GifFileType *gif, int32_t index, uint8_t *screen)
{
    GraphicsControlBlock control;
    assert_true(DGifSavedExtensionToGCB(gif, index, &control));
    assert_int_equal(control.DisposalMode, DISPOSE_DO_NOT);
    const SavedImage *image = &gif->SavedImages[index];
    const GifImageDesc *area = &image->ImageDesc;
    for (int32_t i = 0; i < area->Width * area->Height; i++) {
        if (image->RasterBits[i] == control.TransparentColor) continue;
        const int32_t at = (area->Top + i / area->Width) * SCENE_WIDTH + area->Left + i % area->Width;
        memcpy(screen + 3 * at, &area->ColorMap->Colors[image->RasterBits[i]], 3);
    }
    return control.DelayTime;
}

static void check_film(scene s, int32_t stride, int32_t centiseconds)
{
    rlcore_env *env = scene_create(&s);
    rlcore_policy *policy = untrained_policy(env);
    report_error error;
    if (!report_write_gif("a.gif", policy, env, 0, &error)) fail_test("%s", error.text);
    GifFileType *gif = DGifOpenFileName("a.gif", NULL);
    if (!gif || !DGifSlurp(gif)) fail_test("the GIF cannot be decoded");
    uint8_t screen[SCENE_BYTES] = {0}, wanted[SCENE_BYTES];
    int32_t total = 0;
    for (int32_t i = 0; i < gif->ImageCount; i++) {
        const int32_t delay = show(gif, i, screen);
        assert_true(delay >= 2); /* browsers slow anything shorter down */
        total += delay;
        scene_draw(s.length ? i * stride % s.length : i * stride, wanted);
        assert_memory_equal(screen, wanted, sizeof wanted);
    }
    assert_int_equal(total, centiseconds);
    assert_true(DGifCloseFile(gif, NULL));
    rlcore_policy_destroy(policy);
    rlcore_env_destroy(env);
}

static void the_film_shows_each_frame_in_real_time(void **unused)
{
    (void)unused;
    check_film((scene){.length = 500, .frames_per_second = 50}, 2, 1000);
    check_film((scene){.length = 7, .frames_per_second = 8}, 1, 612);
    check_film((scene){.frames_per_second = 30}, 1, 2000);
    check_film((scene){.frames_per_second = 1000}, 34, 2002);
}

static void assert_not_filmed(const char *path, const rlcore_policy *policy, const rlcore_env *env, const char *words)
{
    report_error error;
    assert_false(report_write_gif(path, policy, env, 0, &error));
    if (!strstr(error.text, words)) fail_test("\"%s\" lacks \"%s\"", error.text, words);
}

static void failures_are_explained(void **unused)
{
    (void)unused;
    scene seen = {.frames_per_second = 10}, unseen = {.name = "dark"};
    rlcore_env *env = scene_create(&seen), *dark = scene_create(&unseen), *other;
    assert_ok(rlcore_env_create(NULL, "CartPole-v1", 1, 0, &other));
    rlcore_policy *policy = untrained_policy(env);
    assert_not_filmed("a.gif", policy, dark, "\"dark\" cannot render");
    assert_not_filmed("a.gif", policy, other, "observation_shape is \"1\"");
    assert_not_filmed("a.gif", NULL, env, "NULL");
    assert_not_filmed("missing/a.gif", policy, env, "missing/a.gif: No such file");
    assert_not_filmed("/dev/full", policy, env, "No space left");
    rlcore_policy_destroy(policy);
    rlcore_env_destroy(env);
    rlcore_env_destroy(dark);
    rlcore_env_destroy(other);
}

static void any_picture_fits_a_palette(void **unused)
{
    (void)unused;
    enum { COUNT = 5000, FLAT = 0x2F6FDE };
    static uint32_t pixels[COUNT];
    static uint8_t indices[COUNT];
    static const int32_t varieties[] = {1, 254, 255, 1000, COUNT};
    rlc_random random = rlc_random_seeded(1, 0);
    for (int32_t v = 0; v < 5; v++) {
        for (int32_t i = 0; i < COUNT; i++) {
            const uint32_t fresh = (uint32_t)rlc_random_below(&random, 1 << 24);
            pixels[i] = i < varieties[v] ? fresh : i % 2 ? FLAT : REPORT_UNCHANGED;
        }
        report_palette palette;
        report_palette_fit(&palette, COUNT, pixels, indices);
        for (int32_t i = 0; i < COUNT; i++) {
            assert_int_equal(indices[i] == 0, pixels[i] == REPORT_UNCHANGED);
            const bool exact = varieties[v] < 255 || pixels[i] == FLAT;
            if (indices[i]) assert_int_equal((palette.colours[indices[i]] ^ pixels[i]) & (exact ? ~0U : 0xC0E0C0), 0);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(the_film_shows_each_frame_in_real_time),
        scratch_test(failures_are_explained),
        scratch_test(any_picture_fits_a_palette),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

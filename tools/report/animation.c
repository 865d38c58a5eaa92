/* A looping GIF in real time. Each frame holds only the pixels that changed. */
#include "palette.h"
#include "player.h"

#include <gif_lib.h>
#include <stdlib.h>
#include <string.h>

/* Short episodes follow each other until LEAST_SECONDS have passed. */
enum { LEAST_SECONDS = 6, MOST_SECONDS = 20, MOST_FRAMES_PER_SECOND = 30 };

/* The picture after the end of a match stays, so that one can see who won. */
enum { ENDING_CENTISECONDS = 150 };

typedef struct film {
    GifFileType *gif;
    int32_t width, height;
    uint8_t *frame, *previous; /* RGB */
    uint32_t *pixels;
    uint8_t *indices;
    bool started;
} film;

typedef struct area {
    int32_t left, top, width, height;
} area;

static int write_bytes(GifFileType *gif, const GifByteType *bytes, int count)
{
    return (int)fwrite(bytes, 1, (size_t)count, gif->UserData);
}

static uint32_t pixel_at(const film *f, int32_t x, int32_t y)
{
    const size_t at = 3 * ((size_t)y * (size_t)f->width + (size_t)x);
    const uint8_t *now = f->frame + at;
    if (f->started && memcmp(now, f->previous + at, 3) == 0) return REPORT_UNCHANGED;
    return (uint32_t)(now[0] << 16 | now[1] << 8 | now[2]);
}

/* At least one pixel, since a still frame has to take its time too. */
static area changed_area(const film *f)
{
    const size_t row_bytes = 3 * (size_t)f->width;
    int32_t left = f->width, right = 0, top = -1, bottom = 0;
    for (int32_t y = 0; y < f->height; y++) {
        if (f->started && memcmp(f->frame + y * row_bytes, f->previous + y * row_bytes, row_bytes) == 0) continue;
        if (top < 0) top = y;
        bottom = y;
        for (int32_t x = 0; x < left; x++)
            if (pixel_at(f, x, y) != REPORT_UNCHANGED) left = x;
        for (int32_t x = f->width - 1; x > right; x--)
            if (pixel_at(f, x, y) != REPORT_UNCHANGED) right = x;
    }
    return top < 0 ? (area){0, 0, 1, 1} : (area){left, top, right - left + 1, bottom - top + 1};
}

static bool put_frame(film *f, int32_t centiseconds)
{
    const area a = changed_area(f);
    for (int32_t y = 0; y < a.height; y++)
        for (int32_t x = 0; x < a.width; x++) f->pixels[y * a.width + x] = pixel_at(f, a.left + x, a.top + y);
    report_palette palette;
    report_palette_fit(&palette, a.width * a.height, f->pixels, f->indices);
    GifColorType colours[256];
    for (int32_t i = 0; i < 256; i++)
        colours[i] = (GifColorType){(uint8_t)(palette.colours[i] >> 16), (uint8_t)(palette.colours[i] >> 8),
                                    (uint8_t)palette.colours[i]};
    const int bits = GifBitSize(palette.size);
    const ColorMapObject map = {.ColorCount = 1 << bits, .BitsPerPixel = bits, .Colors = colours};

    const GraphicsControlBlock timing = {.DisposalMode = DISPOSE_DO_NOT, .DelayTime = centiseconds};
    GifByteType extension[4];
    const int length = (int)EGifGCBToExtension(&timing, extension);
    memcpy(f->previous, f->frame, 3 * (size_t)f->width * (size_t)f->height);
    f->started = true;
    return EGifPutExtension(f->gif, GRAPHICS_EXT_FUNC_CODE, length, extension) &&
           EGifPutImageDesc(f->gif, a.left, a.top, a.width, a.height, false, &map) &&
           EGifPutLine(f->gif, f->indices, a.width * a.height);
}

static bool put_heading(const film *f)
{
    static const GifByteType loop_forever[] = {1, 0, 0};
    EGifSetGifVersion(f->gif, true);
    return EGifPutScreenDesc(f->gif, f->width, f->height, 8, 0, NULL) &&
           EGifPutExtensionLeader(f->gif, APPLICATION_EXT_FUNC_CODE) &&
           EGifPutExtensionBlock(f->gif, 11, "NETSCAPE2.0") &&
           EGifPutExtensionBlock(f->gif, sizeof loop_forever, loop_forever) && EGifPutExtensionTrailer(f->gif);
}

static bool encoding_failed(const film *f, report_error *error)
{
    return report_fail(error, "cannot encode the animation (giflib error %d)", f->gif->Error);
}

static bool shoot(film *f, report_player *player, report_error *error)
{
    const int32_t rate = report_env_fact(player->env, RLCORE_ENV_FRAMES_PER_SECOND);
    const int32_t stride = (rate + MOST_FRAMES_PER_SECOND - 1) / MOST_FRAMES_PER_SECOND;
    if (!put_heading(f)) return encoding_failed(f, error);
    const bool is_match = player->players > 1;
    for (int32_t step = 0; step < MOST_SECONDS * rate && !(player->end && step >= LEAST_SECONDS * rate); step++) {
        if (step % stride == 0) {
            if (!report_ok(rlcore_env_render(player->env, 0, f->frame), error)) return false;
            const int32_t delay = 100 * (step + stride) / rate - 100 * step / rate;
            if (!put_frame(f, is_match && player->end ? ENDING_CENTISECONDS : delay)) return encoding_failed(f, error);
        }
        if (!report_player_step(player, error)) return false;
    }
    if (!is_match || !player->end) return true;
    return report_ok(rlcore_env_render(player->env, 0, f->frame), error) &&
           (put_frame(f, ENDING_CENTISECONDS) || encoding_failed(f, error));
}

static bool write_film(FILE *file, report_player *player, report_error *error)
{
    film f = {.gif = EGifOpen(file, write_bytes, NULL),
              .width = report_env_fact(player->env, RLCORE_ENV_FRAME_WIDTH),
              .height = report_env_fact(player->env, RLCORE_ENV_FRAME_HEIGHT)};
    const size_t count = (size_t)f.width * (size_t)f.height;
    f.frame = calloc(count, 3);
    f.previous = calloc(count, 3);
    f.pixels = calloc(count, sizeof *f.pixels);
    f.indices = calloc(count, 1);
    const bool ok = f.gif && f.frame && f.previous && f.pixels && f.indices
                        ? shoot(&f, player, error)
                        : report_fail(error, "out of memory for frames of %d x %d pixels", f.width, f.height);
    /* A failed write shows when the file is closed. */
    if (f.gif) (void)EGifCloseFile(f.gif, NULL);
    free(f.frame);
    free(f.previous);
    free(f.pixels);
    free(f.indices);
    return ok;
}

bool report_write_gif(const char *path, const rlcore_policy *policy, const rlcore_env *env, uint64_t seed,
                      report_error *error)
{
    report_player player;
    bool ok = report_player_open(&player, policy, env, seed, error);
    if (ok && !report_env_fact(env, RLCORE_ENV_FRAME_WIDTH))
        ok = report_fail(error, "environment \"%s\" cannot render", rlcore_env_kind(env));
    FILE *file = ok ? report_open(path, "wb", error) : NULL;
    ok = file && report_close(file, path, write_film(file, &player, error), error);
    report_player_close(&player);
    return ok;
}

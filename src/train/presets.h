/* Presets: named sets of ordinary settings. */
#ifndef RLC_TRAIN_PRESETS_H
#define RLC_TRAIN_PRESETS_H

typedef struct rlc_preset {
    const char *name; /* NULL ends a list */
    const char *summary;
    const char *algorithm, *env;
    const char *agent, *trainer; /* "key=value" pairs; the mark is among the trainer's */
} rlc_preset;

extern const rlc_preset rlc_tuned_presets[], rlc_game_presets[], rlc_classic_presets[], rlc_bench_presets[];

#endif

/* One row of a settings table: how a field of some struct is read from text, checked, and written back. */
#ifndef RLC_BASE_SETTING_H
#define RLC_BASE_SETTING_H

#include "base/text.h"

#define RLC_MAX_INTEGERS 64
#define RLC_MAX_NUMBERS 256
#define RLC_SETTING_TEXT_CAPACITY 256

/* The largest count that every JSON reader holds exactly. */
#define RLC_MAX_COUNT 9007199254740991.0

typedef struct rlc_integers {
    int32_t count, at[RLC_MAX_INTEGERS];
} rlc_integers;

typedef struct rlc_numbers {
    int32_t count;
    float at[RLC_MAX_NUMBERS];
} rlc_numbers;

/* Beside each is the type of its field. */
typedef enum rlc_setting_type {
    RLC_INTEGER,  /* int32_t */
    RLC_COUNT,    /* int64_t */
    RLC_SEED,     /* uint64_t, any value */
    RLC_NUMBER,   /* double */
    RLC_SWITCH,   /* bool */
    RLC_CHOICE,   /* int32_t, an index into `choices` */
    RLC_INTEGERS, /* rlc_integers */
    RLC_NUMBERS,  /* rlc_numbers */
    RLC_TEXT,     /* char[RLC_SETTING_TEXT_CAPACITY] */
} rlc_setting_type;

typedef struct rlc_setting {
    const char *name; /* NULL ends a table */
    size_t offset;
    rlc_setting_type type;
    const char *initial;
    double low, high; /* inclusive; for a list, of each element */
    const char *help;
    const char *const *choices;               /* NULL-terminated */
    rlcore_status (*check)(const char *text); /* optional, for RLC_TEXT */
    bool drops_blanks;                        /* from RLC_TEXT, once checked, so that equal values are equal text */
    bool changeable;
    const char *needs;  /* optional: what the other settings must be for this one to act; see needs.c */
    const char *before; /* of a setting added since 1.0: the value that keeps an older file's behaviour */
} rlc_setting;

/* The `before` of a setting that only matters to calls that an older release lacked. It keeps its default. */
#define RLC_ANY_VALUE "*"

/* A table row whose key is the field's name. After the help come the optional members. */
#define RLC_SETTING(owner, field, kind, default_text, least, most, ...)                                              \
    {                                                                                                                \
        .name = #field, .offset = offsetof(owner, field), .type = (kind), .initial = (default_text), .low = (least), \
        .high = (most), .help = __VA_ARGS__                                                                          \
    }

/* `values` is the struct that holds the field. It is untouched on failure. */
rlcore_status rlc_setting_parse(const rlc_setting *setting, const char *text, void *values);
void rlc_setting_format(const rlc_setting *setting, const void *values, rlc_text *text);
void rlc_setting_format_range(const rlc_setting *setting, rlc_text *text);
const char *rlc_setting_type_name(const rlc_setting *setting);

#endif

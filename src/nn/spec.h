/* What describes a network, and what goes in and comes out of one. */
#ifndef RLC_NN_SPEC_H
#define RLC_NN_SPEC_H

#include "base/setting.h"
#include "base/spaces/lists.h"
#include "tensor/layers/entries.h"
#include "tensor/layers/image.h"

#define RLC_MAX_HEADS 2
#define RLC_MAX_WIDTH 65536
#define RLC_MAX_LSTM_SIZE 8192

typedef enum rlc_initialiser {
    RLC_INIT_PYTORCH,
    RLC_INIT_HE,
    RLC_INIT_TRUNCATED_NORMAL,
    RLC_INIT_ORTHOGONAL
} rlc_initialiser;

/* The names of rlc_activation and rlc_initialiser values, for settings tables. */
extern const char *const rlc_activation_names[], *const rlc_initialiser_names[];

/* The settings that shape a network's body. */
typedef struct rlc_body_settings {
    char torso[RLC_SETTING_TEXT_CAPACITY];
    rlc_integers hidden;
    int32_t activation; /* rlc_activation */
    double leaky_slope;
    bool layer_norm;
    int32_t lstm_size;
    int32_t initialiser; /* rlc_initialiser */
} rlc_body_settings;

extern const rlc_setting rlc_body_table[];

/* Whether the body starts with convolutions. */
bool rlc_body_has_torso(const rlc_body_settings *body);

/* Whether weights mean the same in both. */
bool rlc_same_body(const rlc_body_settings *a, const rlc_body_settings *b);

typedef struct rlc_head_spec {
    const char *name; /* in files; a string literal */
    int32_t size;     /* 0 for no head */
    float gain;       /* of the orthogonal initialiser */
} rlc_head_spec;

/* Lists of entities. No weight depends on their room. */
typedef struct rlc_lists_spec {
    int32_t count, width, attention_heads;
    int32_t inputs[RLC_MAX_LISTS];                                     /* of one entry */
    int32_t usual_entries[RLC_MAX_LISTS], most_entries[RLC_MAX_LISTS]; /* for estimates of work */
    /* In rising order, each a column of the first head that becomes a score for each place in a list. */
    int32_t choice_count;
    struct {
        int32_t column, list;
    } choices[RLC_MAX_LISTS];
} rlc_lists_spec;

typedef struct rlc_network_spec {
    rlc_body_settings body;
    int32_t channels, height, width; /* of the image, if the body has a torso */
    int32_t features;                /* plain inputs, joined to the torso's output if there is one */
    rlc_lists_spec lists;
    rlc_head_spec heads[RLC_MAX_HEADS];
    /* One more row of parameters that no layer uses, such as a policy's log-deviations. */
    const char *free_name;
    int32_t free_size;
    float free_value;
    bool trainable; /* whether it has gradients */
} rlc_network_spec;

typedef struct rlc_entries {
    rlcore_tensor *values;
    rlc_runs runs;
} rlc_entries;

/* It can have more features and lists than a network reads, which are then the last. */
typedef struct rlc_network_input {
    rlcore_tensor *image;    /* [rows, height x width x channels], channels last; NULL without a torso */
    rlc_byte_images bytes;   /* in place of `image`, if it has any */
    rlcore_tensor *features; /* [rows, features]; NULL if there are none */
    rlc_entries *lists;
    /* With an LSTM, the rows are sequences back to back, each in time order. The tape's use of memory depends only on
     * the numbers of rows and sequences, and grows with both; a dry tape does not read `lengths`. */
    rlcore_tensor *memory;  /* [sequences, 2 x lstm_size]: h, then c, before each sequence's first row */
    const int32_t *lengths; /* [sequences], or NULL if each row is a sequence */
} rlc_network_input;

/* Members are NULL where the network has no such part, or the tape has failed. */
typedef struct rlc_network_output {
    rlcore_tensor *heads[RLC_MAX_HEADS]; /* [rows, size] */
    rlcore_tensor *free;                 /* [1, free_size] */
    rlcore_tensor *memory;               /* [rows, 2 x lstm_size]: h and c after each row */
} rlc_network_output;

#endif

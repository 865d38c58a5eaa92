/* ---- Ops for images and memory ----------------------------------------------------------------------------------- */

/* These ops take one image per row, channels last: [height, width, channels]. */

/** How a window treats an image's edge. */
typedef int32_t rlcore_padding;
#define RLCORE_PADDING_VALID 0 /**< It stays inside: a side becomes (side - kernel) / stride + 1. */
#define RLCORE_PADDING_SAME 1  /**< A side becomes side / stride, rounded up. Odd padding has more at the far end. */

/** Reorders each row from [channels, pixels] to [pixels, channels]. */
RLCORE_API rlcore_tensor *rlcore_op_channels_last(rlcore_tape *tape, rlcore_tensor *x, int32_t channels);

/** Reorders each row from [pixels, channels] to [channels, pixels]. */
RLCORE_API rlcore_tensor *rlcore_op_channels_first(rlcore_tape *tape, rlcore_tensor *x, int32_t channels);

/** Convolves each image with square filters, without flipping them. `kernel` and `stride` are from 1 to 64.
 *
 *  @param weight  [kernel x kernel x channels, filters], with the rows in that order.
 *  @param bias    [1, filters]. */
RLCORE_API rlcore_tensor *rlcore_op_convolve(rlcore_tape *tape, rlcore_tensor *x, rlcore_tensor *weight,
                                             rlcore_tensor *bias, int32_t height, int32_t width, int32_t kernel,
                                             int32_t stride, rlcore_padding padding);

/** Each channel's maximum in each square window. Padding never wins, and a tie goes to the first in row-major order. */
RLCORE_API rlcore_tensor *rlcore_op_max_pool(rlcore_tape *tape, rlcore_tensor *x, int32_t height, int32_t width,
                                             int32_t kernel, int32_t stride, rlcore_padding padding);

/** [rows, 2 x size]: an LSTM's h, then its c, after each row. The rows are sequences back to back, each in time order.
 *
 *  @param gates    [rows, 4 x size]: the inputs' part of the gates i, f, g and o, as from rlcore_op_linear().
 *  @param weight   [size, 4 x size]: what h adds to the gates.
 *  @param memory   [sequences, 2 x size]: h and c before each sequence's first row.
 *  @param lengths  [sequences] row counts that add up to `rows`, or NULL if each row is a sequence.
 *  @param resets   [rows], or NULL. Non-zero marks an episode's first row: h and c are zeroed before it. */
RLCORE_API rlcore_tensor *rlcore_op_lstm(rlcore_tape *tape, rlcore_tensor *gates, rlcore_tensor *weight,
                                         rlcore_tensor *memory, const int32_t *lengths, const uint8_t *resets);

/* ---- Networks ---------------------------------------------------------------------------------------------------- */

/** An optional image torso, dense layers, an optional LSTM, and a linear output layer.
 *
 *  An input row holds the values of `input_shape` (an image's channels first), then `extra_features` floats. The
 *  forward functions are ops: the tape owns their result, and keeps their failure. */
typedef struct rlcore_network rlcore_network;

/** Creates a network's settings, at their defaults. Set at least `input_shape` and `outputs`. */
RLCORE_API rlcore_status rlcore_network_config_create(rlcore_context *context, rlcore_config **out);

/** Creates a network, with weights drawn from its `seed`. */
RLCORE_API rlcore_status rlcore_network_create(rlcore_context *context, const rlcore_config *config,
                                               rlcore_network **out);

/** [rows, outputs]: the network's outputs for the input rows `x`. An LSTM takes each row as an episode's first. */
RLCORE_API rlcore_tensor *rlcore_network_forward(rlcore_network *network, rlcore_tape *tape, rlcore_tensor *x);

/** As rlcore_network_forward(), but gradients flow only to `x`, as through a critic when its actor trains. */
RLCORE_API rlcore_tensor *rlcore_network_forward_frozen(rlcore_network *network, rlcore_tape *tape, rlcore_tensor *x);

/** As rlcore_network_forward(), for a network with an LSTM. `memory` and `lengths` are those of rlcore_op_lstm().
 *
 *  @param memory_after  Receives the tape's tensor [rows, 2 x lstm_size] of h and c after each row. Can be NULL. */
RLCORE_API rlcore_tensor *rlcore_network_forward_sequences(rlcore_network *network, rlcore_tape *tape, rlcore_tensor *x,
                                                           rlcore_tensor *memory, const int32_t *lengths,
                                                           rlcore_tensor **memory_after);

/** Moves `target` the fraction `tau` of the way to `source`, a network of the same shape. 1 copies exactly. */
RLCORE_API rlcore_status rlcore_network_blend(rlcore_network *target, const rlcore_network *source, float tau);

/** The name of parameter number `index`, such as "hidden.0.weight", or NULL past the last. */
RLCORE_API const char *rlcore_network_parameter_name(const rlcore_network *network, int32_t index);

/** Reports a parameter's shape, which is PyTorch's, and its number of values.
 *
 *  @param shape  Receives [4] sizes, with 0 for the axes that it does not have. Can be NULL. */
RLCORE_API rlcore_status rlcore_network_parameter_shape(const rlcore_network *network, const char *name, int32_t *shape,
                                                        int32_t *count);

/** Copies all `count` values of a parameter out. */
RLCORE_API rlcore_status rlcore_network_read(const rlcore_network *network, const char *name, int32_t count,
                                             float *values);

/** Copies out the gradient that a parameter has collected since the last optimizer step. */
RLCORE_API rlcore_status rlcore_network_read_gradient(const rlcore_network *network, const char *name, int32_t count,
                                                      float *values);

/** Replaces all `count` values of a parameter with finite ones. */
RLCORE_API rlcore_status rlcore_network_write(rlcore_network *network, const char *name, int32_t count,
                                              const float *values);

/** Destroys a network. */
RLCORE_API void rlcore_network_destroy(rlcore_network *network);

/* ---- Optimizers -------------------------------------------------------------------------------------------------- */

/** Adam, AdamW, SGD or RMSprop over any networks and tensors, which must exist whenever it is used. */
typedef struct rlcore_optimizer rlcore_optimizer;

/** Creates an optimizer's settings, at their defaults. */
RLCORE_API rlcore_status rlcore_optimizer_config_create(rlcore_context *context, rlcore_config **out);

/** Creates an optimizer with nothing to move yet. */
RLCORE_API rlcore_status rlcore_optimizer_create(rlcore_context *context, const rlcore_config *config,
                                                 rlcore_optimizer **out);

/** Adds the weights of a trainable network. @return RLCORE_ERROR_ORDER after the first step. */
RLCORE_API rlcore_status rlcore_optimizer_add_network(rlcore_optimizer *optimizer, rlcore_network *network);

/** Adds a trainable tensor from rlcore_tensor_create(). @return RLCORE_ERROR_ORDER after the first step. */
RLCORE_API rlcore_status rlcore_optimizer_add_tensor(rlcore_optimizer *optimizer, rlcore_tensor *tensor);

/** Clips the collected gradients, moves the weights by them, and clears them. Does not allocate.
 *
 *  @param gradient_norm  Receives the norm of all gradients before clipping. Can be NULL.
 *  @return RLCORE_ERROR_NUMERIC if that norm is not finite or is past 1e19. The gradients are then cleared, and no
 *          weight moves. */
RLCORE_API rlcore_status rlcore_optimizer_step(rlcore_optimizer *optimizer, double *gradient_norm);

/** Clears the collected gradients without a step. */
RLCORE_API rlcore_status rlcore_optimizer_clear(rlcore_optimizer *optimizer);

/** Changes `learning_rate`, `max_gradient_norm` or `weight_decay`. */
RLCORE_API rlcore_status rlcore_optimizer_set(rlcore_optimizer *optimizer, const char *key, const char *value);

/** Changes `learning_rate` to a number, such as a schedule's. */
RLCORE_API rlcore_status rlcore_optimizer_set_rate(rlcore_optimizer *optimizer, double learning_rate);

/** Destroys an optimizer. */
RLCORE_API void rlcore_optimizer_destroy(rlcore_optimizer *optimizer);

/** A value that goes from `start` to `end` in a straight line over `duration`, and then stays. */
RLCORE_API rlcore_status rlcore_schedule_linear(double start, double end, int64_t elapsed, int64_t duration,
                                                double *value);

/** `start`, multiplied by `decay` (0 to 1) after each whole `duration`, and never below `end`. */
RLCORE_API rlcore_status rlcore_schedule_exponential(double start, double end, double decay, int64_t elapsed,
                                                     int64_t duration, double *value);

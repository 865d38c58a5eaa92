/* ---- Tensors and the tape ---------------------------------------------------------------------------------------- */

/** A matrix of floats. Rows are samples. */
typedef struct rlcore_tensor rlcore_tensor;

/** Computes ops as they are called and records them, so that gradients can flow back. */
typedef struct rlcore_tape rlcore_tape;

/** Creates a tensor of zeros that lives outside any tape. A `trainable` one collects a gradient. */
RLCORE_API rlcore_status rlcore_tensor_create(rlcore_context *context, int32_t rows, int32_t columns,
                                              int32_t trainable, rlcore_tensor **out);
RLCORE_API rlcore_status rlcore_tensor_shape(const rlcore_tensor *tensor, int32_t *rows, int32_t *columns);
RLCORE_API rlcore_status rlcore_tensor_write(rlcore_tensor *tensor, int32_t count, const float *values);
RLCORE_API rlcore_status rlcore_tensor_read(const rlcore_tensor *tensor, int32_t count, float *values);
RLCORE_API rlcore_status rlcore_tensor_read_gradient(const rlcore_tensor *tensor, int32_t count, float *values);
RLCORE_API void rlcore_tensor_destroy(rlcore_tensor *tensor);

RLCORE_API rlcore_status rlcore_tape_create(rlcore_context *context, rlcore_tape **out);
RLCORE_API rlcore_status rlcore_tape_reset(rlcore_tape *tape);
/** The status of the first op that failed since the last reset; its reason is put back in rlcore_last_error(). */
RLCORE_API rlcore_status rlcore_tape_status(const rlcore_tape *tape);
/** Adds the gradient of a 1 x 1 `loss` to every trainable tensor that it depends on. */
RLCORE_API rlcore_status rlcore_tape_backward(rlcore_tape *tape, rlcore_tensor *loss);
RLCORE_API void rlcore_tape_destroy(rlcore_tape *tape);

/* An op returns a tensor that the tape owns until its next reset, or NULL on failure. The tape keeps its first
 * failure and later ops do nothing, so a loss is checked once, by rlcore_tape_backward() or rlcore_tape_status(). */

RLCORE_API rlcore_tensor *rlcore_op_input(rlcore_tape *tape, int32_t rows, int32_t columns, const float *values);
RLCORE_API rlcore_tensor *rlcore_op_detach(rlcore_tape *tape, rlcore_tensor *x);
/** x [rows, in], weight [out, in], bias [1, out]. */
RLCORE_API rlcore_tensor *rlcore_op_linear(rlcore_tape *tape, rlcore_tensor *x, rlcore_tensor *weight,
                                           rlcore_tensor *bias);
RLCORE_API rlcore_tensor *rlcore_op_layer_norm(rlcore_tape *tape, rlcore_tensor *x, rlcore_tensor *weight,
                                               rlcore_tensor *bias, float eps);
RLCORE_API rlcore_tensor *rlcore_op_relu(rlcore_tape *tape, rlcore_tensor *x);
RLCORE_API rlcore_tensor *rlcore_op_leaky_relu(rlcore_tape *tape, rlcore_tensor *x, float slope);
RLCORE_API rlcore_tensor *rlcore_op_tanh(rlcore_tape *tape, rlcore_tensor *x);
RLCORE_API rlcore_tensor *rlcore_op_sigmoid(rlcore_tape *tape, rlcore_tensor *x);
RLCORE_API rlcore_tensor *rlcore_op_exp(rlcore_tape *tape, rlcore_tensor *x);
RLCORE_API rlcore_tensor *rlcore_op_square(rlcore_tape *tape, rlcore_tensor *x);
/** Each element's Huber loss: x^2 / 2 within `delta` of zero, delta (|x| - delta / 2) beyond. */
RLCORE_API rlcore_tensor *rlcore_op_huber(rlcore_tape *tape, rlcore_tensor *x, float delta);
/** scale * x + shift. */
RLCORE_API rlcore_tensor *rlcore_op_affine(rlcore_tape *tape, rlcore_tensor *x, float scale, float shift);
RLCORE_API rlcore_tensor *rlcore_op_clamp(rlcore_tape *tape, rlcore_tensor *x, float low, float high);

/* `b` has the shape of `a`, or one row, one column or both, which are repeated. */
RLCORE_API rlcore_tensor *rlcore_op_add(rlcore_tape *tape, rlcore_tensor *a, rlcore_tensor *b);
RLCORE_API rlcore_tensor *rlcore_op_subtract(rlcore_tape *tape, rlcore_tensor *a, rlcore_tensor *b);
RLCORE_API rlcore_tensor *rlcore_op_multiply(rlcore_tape *tape, rlcore_tensor *a, rlcore_tensor *b);
/** A tie sends the gradient to `a`. */
RLCORE_API rlcore_tensor *rlcore_op_minimum(rlcore_tape *tape, rlcore_tensor *a, rlcore_tensor *b);

RLCORE_API rlcore_tensor *rlcore_op_sum(rlcore_tape *tape, rlcore_tensor *x);
RLCORE_API rlcore_tensor *rlcore_op_mean(rlcore_tape *tape, rlcore_tensor *x);
RLCORE_API rlcore_tensor *rlcore_op_row_sum(rlcore_tape *tape, rlcore_tensor *x);
/** [rows, 1]: the column of each row's first maximum. It has no gradient. */
RLCORE_API rlcore_tensor *rlcore_op_row_argmax(rlcore_tape *tape, rlcore_tensor *x);
/** [rows, 1]: x[row, index[row]], where `index` [rows, 1] holds whole numbers. */
RLCORE_API rlcore_tensor *rlcore_op_gather(rlcore_tape *tape, rlcore_tensor *x, rlcore_tensor *index);
RLCORE_API rlcore_tensor *rlcore_op_concat(rlcore_tape *tape, rlcore_tensor *a, rlcore_tensor *b);
/** Columns `first` to first + count - 1; `x` itself if that is all of them. */
RLCORE_API rlcore_tensor *rlcore_op_columns(rlcore_tape *tape, rlcore_tensor *x, int32_t first, int32_t count);

/** `x` where `mask` is not zero; elsewhere a value so low that it is never a maximum and has probability 0. */
RLCORE_API rlcore_tensor *rlcore_op_mask(rlcore_tape *tape, rlcore_tensor *x, rlcore_tensor *mask);
RLCORE_API rlcore_tensor *rlcore_op_softmax(rlcore_tape *tape, rlcore_tensor *x);
RLCORE_API rlcore_tensor *rlcore_op_log_softmax(rlcore_tape *tape, rlcore_tensor *x);
/** [rows, 1]: the entropy of each row of log-probabilities. */
RLCORE_API rlcore_tensor *rlcore_op_categorical_entropy(rlcore_tape *tape, rlcore_tensor *log_probabilities);
/** [rows, 1]: the log-density of `action`, summed over columns. `log_std` has the shape of `mean`, or one row. */
RLCORE_API rlcore_tensor *rlcore_op_gaussian_log_prob(rlcore_tape *tape, rlcore_tensor *mean, rlcore_tensor *log_std,
                                                      rlcore_tensor *action);
/** [rows of log_std, 1]: the entropy, summed over columns. */
RLCORE_API rlcore_tensor *rlcore_op_gaussian_entropy(rlcore_tape *tape, rlcore_tensor *log_std);
/** [rows, 1]: the log-density of tanh(u), for u = mean + exp(log_std) * noise. Exact where tanh saturates. */
RLCORE_API rlcore_tensor *rlcore_op_squashed_log_prob(rlcore_tape *tape, rlcore_tensor *u, rlcore_tensor *log_std,
                                                      rlcore_tensor *noise);

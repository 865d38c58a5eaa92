/* ---- Tensors and the tape ---------------------------------------------------------------------------------------- */

/** A matrix of floats, whose rows are samples. It has at most 2^28 rows or columns, and INT32_MAX values. */
typedef struct rlcore_tensor rlcore_tensor;

/** Creates a tensor of zeros that lives outside any tape. A `trainable` one collects a gradient. */
RLCORE_API rlcore_status rlcore_tensor_create(rlcore_context *context, int32_t rows, int32_t columns, int32_t trainable,
                                              rlcore_tensor **out);

/** Tells a tensor's shape. `rows` or `columns` can be NULL. */
RLCORE_API rlcore_status rlcore_tensor_shape(const rlcore_tensor *tensor, int32_t *rows, int32_t *columns);

/** Sets a tensor that you created to `count` = rows x columns finite values. */
RLCORE_API rlcore_status rlcore_tensor_write(rlcore_tensor *tensor, int32_t count, const float *values);

/** Copies out the `count` = rows x columns values of any tensor. */
RLCORE_API rlcore_status rlcore_tensor_read(const rlcore_tensor *tensor, int32_t count, float *values);

/** Copies out a trainable tensor's gradient: the sum of the backward passes since an optimizer last cleared it. */
RLCORE_API rlcore_status rlcore_tensor_read_gradient(const rlcore_tensor *tensor, int32_t count, float *values);

/** Destroys a tensor that you created. It does nothing to an op's result, which belongs to its tape. */
RLCORE_API void rlcore_tensor_destroy(rlcore_tensor *tensor);

/** Computes ops as they are called and records them, so that gradients can flow back.
 *
 *  An op returns a tensor that the tape owns until its next reset, or NULL on failure. Its arguments are results from
 *  the same tape, or tensors that you created, which must stay alive and unchanged until the backward pass. The tape
 *  keeps its first failure and later ops do nothing, so a loss is checked once, by rlcore_tape_backward() or
 *  rlcore_tape_status(). */
typedef struct rlcore_tape rlcore_tape;

/** Creates a tape. Ops allocate as its recording grows, and reuse that memory after a reset. */
RLCORE_API rlcore_status rlcore_tape_create(rlcore_context *context, rlcore_tape **out);

/** Starts a new recording and forgets any failure. Every tensor that the tape has returned becomes invalid. */
RLCORE_API rlcore_status rlcore_tape_reset(rlcore_tape *tape);

/** The status of the first op that failed since the last reset; its reason is put back in rlcore_last_error(). */
RLCORE_API rlcore_status rlcore_tape_status(const rlcore_tape *tape);

/** Adds the gradient of a [1, 1] `loss` to every trainable tensor that it depends on. Does not allocate.
 *
 *  @return The first failed op's status; RLCORE_ERROR_NUMERIC if the loss is not finite; RLCORE_ERROR_ORDER for a
 *          second pass over one recording. */
RLCORE_API rlcore_status rlcore_tape_backward(rlcore_tape *tape, rlcore_tensor *loss);

/** Destroys a tape and the tensors that it has returned. */
RLCORE_API void rlcore_tape_destroy(rlcore_tape *tape);

/** A constant: a copy of `values` [rows, columns], all finite. */
RLCORE_API rlcore_tensor *rlcore_op_input(rlcore_tape *tape, int32_t rows, int32_t columns, const float *values);

/** A copy of `x` that passes no gradient back. */
RLCORE_API rlcore_tensor *rlcore_op_detach(rlcore_tape *tape, rlcore_tensor *x);

/** [rows, out]: `x` [rows, in] times the transpose of `weight` [out, in], plus `bias` [1, out]. */
RLCORE_API rlcore_tensor *rlcore_op_linear(rlcore_tape *tape, rlcore_tensor *x, rlcore_tensor *weight,
                                           rlcore_tensor *bias);

/** (x - mean) / sqrt(variance + eps) * weight + bias along each row. `weight` and `bias` are [1, columns]; eps > 0. */
RLCORE_API rlcore_tensor *rlcore_op_layer_norm(rlcore_tape *tape, rlcore_tensor *x, rlcore_tensor *weight,
                                               rlcore_tensor *bias, float eps);

/** max(x, 0) of each element. Its slope at 0 is 0. */
RLCORE_API rlcore_tensor *rlcore_op_relu(rlcore_tape *tape, rlcore_tensor *x);

/** Each element where it is positive, else `slope` times it. */
RLCORE_API rlcore_tensor *rlcore_op_leaky_relu(rlcore_tape *tape, rlcore_tensor *x, float slope);

/** tanh(x) of each element. */
RLCORE_API rlcore_tensor *rlcore_op_tanh(rlcore_tape *tape, rlcore_tensor *x);

/** 1 / (1 + exp(-x)) of each element. */
RLCORE_API rlcore_tensor *rlcore_op_sigmoid(rlcore_tape *tape, rlcore_tensor *x);

/** exp(x) of each element; exactly 0 below -87. */
RLCORE_API rlcore_tensor *rlcore_op_exp(rlcore_tape *tape, rlcore_tensor *x);

/** x * x of each element. */
RLCORE_API rlcore_tensor *rlcore_op_square(rlcore_tape *tape, rlcore_tensor *x);

/** Each element's Huber loss: x^2 / 2 within `delta` of zero, delta (|x| - delta / 2) beyond. */
RLCORE_API rlcore_tensor *rlcore_op_huber(rlcore_tape *tape, rlcore_tensor *x, float delta);

/** scale * x + shift of each element. */
RLCORE_API rlcore_tensor *rlcore_op_affine(rlcore_tape *tape, rlcore_tensor *x, float scale, float shift);

/** Each element held from `low` to `high`, which can be -INFINITY and INFINITY. One that moves has no gradient. */
RLCORE_API rlcore_tensor *rlcore_op_clamp(rlcore_tape *tape, rlcore_tensor *x, float low, float high);

/** a + b of each element. `b` has the shape of `a`, or one row, one column or both, which are repeated. */
RLCORE_API rlcore_tensor *rlcore_op_add(rlcore_tape *tape, rlcore_tensor *a, rlcore_tensor *b);

/** a - b of each element, with shapes as for rlcore_op_add(). */
RLCORE_API rlcore_tensor *rlcore_op_subtract(rlcore_tape *tape, rlcore_tensor *a, rlcore_tensor *b);

/** a * b of each element, with shapes as for rlcore_op_add(). */
RLCORE_API rlcore_tensor *rlcore_op_multiply(rlcore_tape *tape, rlcore_tensor *a, rlcore_tensor *b);

/** min(a, b) of each element, with shapes as for rlcore_op_add(). A tie sends the gradient to `a`. */
RLCORE_API rlcore_tensor *rlcore_op_minimum(rlcore_tape *tape, rlcore_tensor *a, rlcore_tensor *b);

/** [1, 1]: the sum of all elements. */
RLCORE_API rlcore_tensor *rlcore_op_sum(rlcore_tape *tape, rlcore_tensor *x);

/** [1, 1]: the mean of all elements. */
RLCORE_API rlcore_tensor *rlcore_op_mean(rlcore_tape *tape, rlcore_tensor *x);

/** [rows, 1]: the sum of each row. */
RLCORE_API rlcore_tensor *rlcore_op_row_sum(rlcore_tape *tape, rlcore_tensor *x);

/** [rows, 1]: the column of each row's first maximum, among at most 2^24. It has no gradient. */
RLCORE_API rlcore_tensor *rlcore_op_row_argmax(rlcore_tape *tape, rlcore_tensor *x);

/** [rows, 1]: x[row, index[row]], where `index` [rows, 1] holds whole numbers below the number of columns. */
RLCORE_API rlcore_tensor *rlcore_op_gather(rlcore_tape *tape, rlcore_tensor *x, rlcore_tensor *index);

/** The columns of `a`, then those of `b`, which has as many rows. */
RLCORE_API rlcore_tensor *rlcore_op_concat(rlcore_tape *tape, rlcore_tensor *a, rlcore_tensor *b);

/** Columns `first` to first + count - 1; `x` itself if that is all of them. */
RLCORE_API rlcore_tensor *rlcore_op_columns(rlcore_tape *tape, rlcore_tensor *x, int32_t first, int32_t count);

/** `x` where `mask` is not zero; elsewhere -1e30, which is never a maximum and has probability 0 unless the whole row
 *  is masked. Shapes are as for rlcore_op_add(). */
RLCORE_API rlcore_tensor *rlcore_op_mask(rlcore_tape *tape, rlcore_tensor *x, rlcore_tensor *mask);

/** Each row of logits as probabilities. */
RLCORE_API rlcore_tensor *rlcore_op_softmax(rlcore_tape *tape, rlcore_tensor *x);

/** Each row of logits as log-probabilities. */
RLCORE_API rlcore_tensor *rlcore_op_log_softmax(rlcore_tape *tape, rlcore_tensor *x);

/** [rows, 1]: the entropy of each row of log-probabilities. */
RLCORE_API rlcore_tensor *rlcore_op_categorical_entropy(rlcore_tape *tape, rlcore_tensor *log_probabilities);

/** [rows, 1]: the log-density of `action`, summed over columns. `log_std` has the shape of `mean`, or one row. */
RLCORE_API rlcore_tensor *rlcore_op_gaussian_log_prob(rlcore_tape *tape, rlcore_tensor *mean, rlcore_tensor *log_std,
                                                      rlcore_tensor *action);

/** [rows of log_std, 1]: a Gaussian's entropy, summed over columns. */
RLCORE_API rlcore_tensor *rlcore_op_gaussian_entropy(rlcore_tape *tape, rlcore_tensor *log_std);

/** [rows, 1]: the log-density of tanh(u), for u = mean + exp(log_std) * noise. Exact where tanh saturates. `log_std`
 *  has the shape of `u`, or one row. */
RLCORE_API rlcore_tensor *rlcore_op_squashed_log_prob(rlcore_tape *tape, rlcore_tensor *u, rlcore_tensor *log_std,
                                                      rlcore_tensor *noise);

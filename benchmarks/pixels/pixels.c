/* rlcore's side of compare.py. It saves a pixel network with a batch, its outputs and its gradients, and prints the
 * kernel set. For each input line it then prints the seconds of a training update, and of its shared jobs. */
#include "timing.h"

#include "base/system/clock.h"
#include "base/workers.h"
#include "io/state_file.h"
#include "nn/network.h"

#include <stdio.h>

enum { BATCH = 32, CHANNELS = 4, SIDE = 84, IMAGE = SIDE * SIDE * CHANNELS };

typedef struct learner {
    rlcore_network *network;
    rlcore_optimizer *optimizer;
    rlcore_tape *tape;
    rlcore_tensor *images, *outputs;
} learner;

static rlcore_tensor *random_images(void)
{
    rlcore_tensor *images;
    require(rlcore_tensor_create(NULL, BATCH, IMAGE, 0, &images));
    rlc_random random = rlc_random_seeded(1, 0);
    for (int32_t row = 0; row < BATCH; row++)
        for (int32_t i = 0; i < IMAGE; i++)
            rlc_tensor_row(images, row)[i] = (float)rlc_random_below(&random, 256) / 255;
    return images;
}

static learner create_learner(rlcore_context *context, const char *settings)
{
    learner l = {.images = random_images()};
    rlcore_config *config;
    require(rlcore_network_config_create(NULL, &config));
    require(rlcore_config_set_many(config, "input_shape=4,84,84 outputs=6"));
    require(rlcore_config_set_many(config, settings));
    require(rlcore_network_create(context, config, &l.network));
    rlcore_config_destroy(config);

    require(rlcore_optimizer_config_create(NULL, &config));
    require(rlcore_config_set(config, "learning_rate", "1e-5"));
    require(rlcore_optimizer_create(context, config, &l.optimizer));
    require(rlcore_optimizer_add_network(l.optimizer, l.network));
    rlcore_config_destroy(config);
    require(rlcore_tape_create(context, &l.tape));
    return l;
}

/* The loss is the mean squared distance of the outputs from 1. */
static void compute_gradients(learner *l)
{
    rlcore_tape *tape = l->tape;
    require(rlcore_tape_reset(tape));
    l->outputs = rlc_network_forward(l->network, tape, &(rlc_network_input){.image = l->images}, false).heads[0];
    rlcore_tensor *errors = rlcore_op_affine(tape, l->outputs, 1, -1);
    require(rlcore_tape_backward(tape, rlcore_op_mean(tape, rlcore_op_square(tape, errors))));
}

static void visit_tensor(rlc_visitor *visitor, const char *name, const rlcore_tensor *x)
{
    rlc_visit_array(visitor, name, &(rlc_array){RLC_F32, x->data, 2, {x->rows, x->columns}, {x->stride, 1}});
}

static void visit_learner(void *object, rlc_visitor *visitor)
{
    const learner *l = object;
    const rlc_parameters *parameters = rlc_network_parameters(l->network);
    visit_tensor(visitor, "images", l->images);
    visit_tensor(visitor, "outputs", l->outputs);
    rlc_network_visit(l->network, parameters->values, visitor);
    const size_t entered = rlc_visit_enter(visitor, "gradient");
    rlc_network_visit(l->network, parameters->gradients, visitor);
    rlc_visit_leave(visitor, entered);
}

int main(int argc, char **argv)
{
    if (argc != 4) {
        (void)fprintf(stderr, "usage: %s NETWORK_SETTINGS FILE THREADS\n", argv[0]);
        return 2;
    }
    rlcore_context *context;
    require(rlcore_context_create(NULL, &context));
    require(rlcore_context_set(context, "threads", argv[3]));
    learner l = create_learner(context, argv[1]);
    compute_gradients(&l);
    require(rlc_state_save(&(rlc_saved_state){.kind = "benchmark", .visit = visit_learner, .object = &l}, argv[2]));
    require(rlcore_optimizer_clear(l.optimizer));

    const char *kernels;
    require(rlcore_context_kernels(NULL, &kernels));
    printf("%s\n", kernels);
    for (char line[16]; fflush(stdout) == 0 && fgets(line, sizeof line, stdin);) {
        const int64_t start = rlc_clock_nanoseconds(), shared = rlc_workers_shared_nanoseconds(context->workers);
        compute_gradients(&l);
        require(rlcore_optimizer_step(l.optimizer, NULL));
        printf("%.6f %.6f\n", 1e-9 * (double)(rlc_clock_nanoseconds() - start),
               1e-9 * (double)(rlc_workers_shared_nanoseconds(context->workers) - shared));
    }
    rlcore_tape_destroy(l.tape);
    rlcore_optimizer_destroy(l.optimizer);
    rlcore_network_destroy(l.network);
    rlcore_tensor_destroy(l.images);
    rlcore_context_destroy(context);
    return 0;
}

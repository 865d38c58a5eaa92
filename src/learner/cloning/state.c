#include "learner/cloning/state.h"

/* A moment's help must not make a trained agent a pupil again. */
enum { CONVINCING_STEPS = 100 };

enum { MOST_DUE = 1000000000 };

/* Below this, the pull is not worth its rows. */
#define LEAST_PULL 1e-3

void rlc_cloning_record(rlc_cloning *self, const rlc_event *event, bool demonstrated)
{
    if (!rlc_demonstrations_add(&self->store, event, demonstrated)) return;
    self->due = rlc_min(self->due + self->store.settings->cloning_updates, MOST_DUE);
    self->pull += 1.0 / CONVINCING_STEPS;
    if (self->pull > 1) self->pull = 1;
}

double rlc_cloning_trust(const rlc_cloning *self)
{
    const int64_t steps = self->store.replay.added;
    return steps < CONVINCING_STEPS ? (double)steps / CONVINCING_STEPS : 1;
}

static void begin(rlc_cloning *self, rlc_random *random, bool wanted)
{
    self->in_use = wanted && self->store.replay.size;
    if (!self->in_use) return;
    self->seed = rlc_random_next(random);
    self->first = rlc_oldest_demonstration(&self->store);
    self->end = self->store.replay.added;
}

void rlc_cloning_begin_lesson(rlc_cloning *self, rlc_random *random)
{
    self->due--;
    begin(self, random, true);
}

void rlc_cloning_begin_update(rlc_cloning *self, rlc_random *random)
{
    const int32_t half_life = self->store.settings->cloning_half_life;
    /* It falls as an inverse square. A long, weak tail still steadies a critic that has little else to go by. */
    const double root = half_life ? 1 + (sqrt(2) - 1) * sqrt(self->pull) / half_life : 1;
    self->pull /= root * root;
    if (self->pull < LEAST_PULL) self->pull = 0;
    self->weight = (float)rlc_cloning_weight(self);
    begin(self, random, self->weight > 0);
}

void rlc_cloning_visit(rlc_cloning *self, rlc_visitor *visitor)
{
    if (rlc_visit_predates(visitor, 2)) return;
    rlc_demonstrations_visit(&self->store, visitor);
    const size_t entered = rlc_visit_enter(visitor, "cloning");
    rlc_visit_index(visitor, "due", &self->due, 0, MOST_DUE);
    rlc_visit_counters(visitor, "lessons", &self->lessons, 1);
    rlc_visit(visitor, "pull", RLC_F64, &self->pull, 1);
    if (rlc_visit_loaded(visitor) && !(self->pull >= 0 && self->pull <= 1)) rlc_visit_refuse(visitor, "pull");
    rlc_visit_flag(visitor, "in_use", &self->in_use);
    rlc_visit(visitor, "weight", RLC_F32, &self->weight, 1);
    rlc_visit(visitor, "seed", RLC_U64, &self->seed, 1);
    rlc_visit_counters(visitor, "first", &self->first, 1);
    rlc_visit_counters(visitor, "end", &self->end, 1);
    const int64_t count = self->end - self->first;
    if (rlc_visit_loaded(visitor) && self->in_use &&
        (count < 1 || count > self->store.replay.capacity || self->end > self->store.replay.added))
        rlc_visit_refuse(visitor, "end");
    rlc_visit_leave(visitor, entered);
}

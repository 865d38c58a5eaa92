/* Carrying a source's behaviour as demonstrations, which serves where its weights do not fit. */
#ifndef RLC_AGENT_TRANSFER_TEACHING_H
#define RLC_AGENT_TRANSFER_TEACHING_H

#include "agent/agent.h"
#include "agent/transfer/maps.h"

typedef struct rlc_teaching {
    rlc_learner *pupil;
    const rlcore_agent *source;
    const rlc_space_maps *maps;
    rlcore_policy *policy; /* the source's, if it has to give examples */
    void *row;             /* scratch: one of the pupil's observations */
    float *neighbour;      /* and one of the source's */
} rlc_teaching;

/* How many of the observations that the source holds can serve rlc_teach_by_example(). */
int32_t rlc_count_examples(const rlc_learner *source, const rlc_encoder *pupil);

/* Takes all the memory that the rest needs. Free it even if this fails. */
rlcore_status rlc_teaching_init(rlc_teaching *self, rlc_learner *pupil, const rlcore_agent *source,
                                const rlc_space_maps *maps, bool by_example);
void rlc_teaching_free(const rlc_teaching *self);

/* Gives the pupil the source's best action for each of some observations that it has met. */
void rlc_teach_by_example(const rlc_teaching *self);

/* Gives it the source's own demonstrations, after any examples. Their outcomes count only if the rows are the same. */
void rlc_pass_on_demonstrations(const rlc_teaching *self);

#endif

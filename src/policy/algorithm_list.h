/* Every algorithm: its name, the head that it acts with, and whether it can train an LSTM. A policy needs no more of
 * one, so the list is here. The build compiles src/algos/NAME.c for each line, which defines rlc_NAME. */
#ifndef RLC_POLICY_ALGORITHM_LIST_H
#define RLC_POLICY_ALGORITHM_LIST_H

/* clang-format off */
#define RLC_ALGORITHMS(X)                       \
    X(dqn,       RLC_HEAD_Q,             false) \
    X(ddpg,      RLC_HEAD_DETERMINISTIC, false) \
    X(reinforce, RLC_HEAD_DISTRIBUTION,  false) \
    X(vpg,       RLC_HEAD_DISTRIBUTION,  false) \
    X(impala,    RLC_HEAD_DISTRIBUTION,  true)  \
    X(ppo,       RLC_HEAD_DISTRIBUTION,  true)  \
    X(sac,       RLC_HEAD_SQUASHED,      false) \
    X(td3,       RLC_HEAD_DETERMINISTIC, false) \
    X(pqn,       RLC_HEAD_Q,             true)  \
    X(bc,        RLC_HEAD_DISTRIBUTION,  true)  \
    /* new ones go last */
/* clang-format on */

#endif

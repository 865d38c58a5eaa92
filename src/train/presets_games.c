/* Presets that learn a game by self-play. Evaluation only watches: each runs to its end and keeps its last policy. */
#include "train/presets.h"
#include "train/presets_plain.h"

#define WATCHED(mark)                 \
    "mark_on=eval_return mark=" #mark \
    " stop_at_mark=false keep=last eval_screen=0 eval_episodes=120 final_episodes=1200 "

const rlc_preset rlc_game_presets[] = {
    {"ppo-tictactoe", "PPO learns tic-tac-toe by self-play", "ppo", "TicTacToe-v0", "slots=128 total_steps=1000000",
     WATCHED(0.42) "eval_every=50000"},

    /* The others keep the defaults. Here a short horizon credits a blunder to the move that made it. */
    {"ppo-connect-four", "PPO learns Connect Four by self-play, in five minutes on two cores", "ppo", "ConnectFour-v0",
     RLC_PLAIN_PPO
     "players=2 slots=512 total_steps=12000000 torso=32x3p,32x3 hidden=128 activation=relu "
     "shared_network=true gamma=0.85 lambda=0.3 entropy_weight=0.15 rollout_steps=4096 batch_size=256 epochs=1 "
     "learning_rate=1.5e-3 learning_rate_end=0.02 max_gradient_norm=0.5 optimizer_eps=1e-5 max_policy_lag=-1 "
     "pool_share=0.1",
     WATCHED(0.65) "eval_every=250000"},

    {"ppo-kuhn-poker", "PPO learns to bluff in Kuhn poker by self-play", "ppo", "KuhnPoker-v0",
     "slots=128 total_steps=1000000",
     WATCHED(0.03) "eval_every=50000 eval_sample=true eval_episodes=4000 final_episodes=100000"},

    {"ppo-sumo", "PPO learns a duel in real time by self-play", "ppo", "Sumo-v0", "slots=128 total_steps=3000000",
     WATCHED(0.5) "eval_every=100000"},

    {0},
};

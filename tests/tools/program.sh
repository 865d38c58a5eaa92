#!/usr/bin/env bash
# Uses the rlcore program as a person would. Usage: program.sh PART PROGRAM SOURCE_ROOT RECORDER
set -euo pipefail
part=$1
program=$(realpath "$2")
root=$(realpath "$3")
recorder=$(realpath "$4")
scratch=$(mktemp -d)
child=
trap '[[ -z $child ]] || kill -9 "$child" 2>/dev/null; rm -rf "$scratch"' EXIT
mkdir "$scratch/work"
cd "$scratch/work"
out=$scratch/output

fail() {
    echo "FAILED: $*" >&2
    cat "$out" >&2
    exit 1
}

# expect CODE WORDS ARGUMENT...: the program ends with CODE, and prints WORDS.
expect() {
    local code=0
    "$program" "${@:3}" >"$out" 2>&1 || code=$?
    [[ $code == "$1" ]] || fail "rlcore ${*:3} ended with $code, not $1"
    grep -qF -- "$2" "$out" || fail "rlcore ${*:3} did not print: $2"
}

# A field of the JSON line that ends the output.
field() { tail -n 1 "$out" | grep -o "\"$1\": [^,}]*" | cut -d ' ' -f 2 | grep . || fail "no $1 in the last line"; }
results() { for key in env_steps updates eval_return best_train_return weights_hash policy_hash; do field "$key"; done; }
same() { [[ $1 == "$2" ]] || fail "got \"$1\", but wanted \"$2\""; }

small=(--algorithm dqn --env cartpole-v1 --set hidden=8 --set warmup_steps=50 --set batch_size=8 --set replay_size=500
    --set time_limit=40 --set eval_every=200 --set final_episodes=10 --json)

usage() {
    expect 0 "Examples:" --help
    expect 0 "rlcore " --version
    for command in train eval play list inspect; do expect 0 "Usage: rlcore $command" "$command" --help; done
    expect 2 "Usage:"
    expect 2 'unknown command "trian"' trian
    expect 2 "name a preset" train
    expect 2 'did you mean "dqn-cartpole"' train dqn-cartpol
    expect 2 "--algorithm ppo --env" train PPO
    expect 2 'unexpected "extra"' train dqn-cartpole extra
    expect 2 'unknown option "--sed"' train dqn-cartpole --sed 1
    expect 2 'unknown option "--gif"' train dqn-cartpole --gif a.gif
    expect 2 "--seed needs a value" train dqn-cartpole --seed
    expect 2 "seed" train dqn-cartpole --seed many
    expect 2 "from 1 to" train dqn-cartpole --threads 0
    expect 2 'device "gpu"' train dqn-cartpole --device gpu
    CUDA_VISIBLE_DEVICES='' expect 1 'device is "cuda", but' train dqn-cartpole --device cuda
    expect 2 "--until-return" train dqn-cartpole --until-return nan
    expect 2 "KEY=VALUE" train dqn-cartpole --set gamma
    expect 2 "gamma" train dqn-cartpole --set gamma=2
    expect 2 'did you mean "learning_rate"' train dqn-cartpole --set lerning_rate=1
    expect 2 'did you mean "eval_every"' train dqn-cartpole --set eval_evry=1
    expect 2 "not both" train dqn-cartpole --algorithm ppo
    expect 2 "--env" train --algorithm ppo
    expect 2 "CartPole-v1" train --algorithm ppo --env CartPole-v11
    expect 2 "dqn" train --algorithm dqn --env Pendulum-v1
    expect 2 "eval_every is 0" train dqn-cartpole --set eval_every=0 --out refused
    expect 2 "name a policy" eval
    expect 2 "name a file" inspect
    expect 1 "missing.json" train dqn-cartpole --config missing.json
    expect 1 "missing" eval missing
    expect 1 "no run to resume" train --resume missing
    same "$(ls)" ""
}

listing() {
    expect 0 "classic-impala" list presets
    expect 0 "td3" list algorithms
    expect 0 "| \`Pendulum-v1\` |" list envs --markdown
    expect 0 "clip_range = 0.2" list settings PPO
    expect 0 "| \`gamma\` | \`0.99\` |" list settings dqn --markdown
    expect 0 "max_steps = 0" list settings trainer
    expect 0 "actors = 3" list settings classic-impala
    expect 2 "say what to list" list
    expect 2 "name an algorithm" list settings
    expect 2 'did you mean "ppo"' list settings pppo
    expect 2 'cannot list "things"' list things
    if [[ -w /dev/full ]] && "$program" list presets >/dev/full 2>"$out"; then fail "lost output went unnoticed"; fi
}

training() {
    expect 0 "limit on steps" train "${small[@]}" --set max_steps=600 --seed 1
    local first
    first=$(results)
    same "$(field env_steps) $(field reached)" "600 false"
    field train_seconds >/dev/null
    if grep -q $'[\r\033]' "$out"; then fail "terminal codes in a pipe"; fi
    RLCORE_KERNELS=${PLAINEST_SET:-portable} expect 0 "Score" train --seed=1 --set=total_steps=100000 "${small[@]}" --set MAX_STEPS=6e2
    same "$(results)" "$first"
    expect 0 "Score" train "${small[@]}" --set max_steps=600 --seed 1 --threads 2 --device cpu
    same "$(results)" "$first"
    expect 0 "Score" train "${small[@]}" --set max_steps=600 --seed 2
    [[ $(results) != "$first" ]] || fail "the seed changed nothing"

    expect 0 "reaches the mark of 5" train "${small[@]}" --until-return 5 --set final_episodes=20
    same "$(field env_steps) $(field reached)" "200 true"
    expect 0 "misses the mark of 41" train "${small[@]}" --until-return 41 --set max_steps=300
    expect 0 "Stopped at the mark" train bench-td3 --until-return -5000 --set update_interval=500 --set time_limit=10
    expect 0 "Policy lag" train classic-impala --set max_updates=3 --set final_episodes=1 --json
    expect 0 "Advice: Schedule over: " train "${small[@]}" --set learning_rate_end=0 --set total_steps=100 \
        --set max_steps=12000 --set update_interval=100
    grep -qF '"advice": ["Schedule over: ' "$out" || fail "no advice in the last line"
    # A layer this large goes to OpenBLAS, if it is there.
    expect 0 "and 1 updates" train "${small[@]}" --set hidden=512,512 --set batch_size=512 --set chunk_size=512 \
        --set max_updates=1 --set eval_episodes=1 --set final_episodes=1
    expect 1 "rlcore: the " train "${small[@]}" --set optimizer=sgd --set max_gradient_norm=0 --set learning_rate=10
    same "$(ls)" ""

    printf '\357\273\277{"Algorithm": "DQN", "env": "CartPole-v0",\r\n"max_steps": "3e2", "hidden": [8]}' >run.json
    expect 0 "dqn on CartPole-v0" train --config run.json --json
    same "$(field env_steps)" 300
    expect 2 "run.json" train ppo-cartpole --config run.json
    expect 2 'unknown preset "dqn-cart"' train dqn-cart --config run.json
    echo '{"algorithm": "dqm"}' >run.json
    expect 2 'run.json, line 1: unknown algorithm "dqm"' train --config run.json
    printf '{"seed": 1,\n"Preset": "dqn-cart"}' >run.json
    expect 2 'run.json, line 2: unknown preset "dqn-cart"' train --config run.json
    echo '{}' >run.json
    expect 2 'run.json names no "preset"' train --config run.json
}

files() {
    expect 0 "Report" train "${small[@]}" --set max_steps=600 --out whole --set 'run_name=<b>=1+1'
    local whole
    whole=$(results)
    same "$(tail -n 2 "$out" | head -n 1)" whole/report.html
    for file in settings.json metrics.csv checkpoint.safetensors policy.safetensors policy.gif report.html; do
        [[ -s whole/$file ]] || fail "no $file"
    done
    expect 2 "exists already" train "${small[@]}" --out whole
    expect 0 "Score" train --config whole/settings.json --json
    same "$(results)" "$whole"

    expect 0 "Report" train "${small[@]}" --set max_steps=333 --out split
    cp -r split before
    expect 2 "cannot resume with hidden=9" train --resume split --set hidden=9
    expect 2 "holds a run of dqn" train ppo-cartpole --resume split
    expect 2 "its own folder" train --resume split --out elsewhere
    expect 2 "eval_every is 0" train --resume split --until-return 5 --set eval_every=0
    diff -r before split >"$out" || fail "a refused command changed the run's folder"
    expect 0 "from step 333" train "${small[@]}" --resume split --out split/ --set max_steps=600
    same "$(results)" "$whole"
    same "$(grep -v second split/metrics.csv)" "$(grep -v second whole/metrics.csv)"

    expect 0 "Report" train "${small[@]}" --env bsuite/Catch --until-return 2 --set max_steps=200 --out missed
    grep -qF "Missed the mark of 2" missed/report.html || fail "the report does not name the mark"

    expect 0 "100 episodes of CartPole-v1" eval whole/policy.safetensors --json
    same "$(field policy_hash)" "$(tail -n 1 <<<"$whole")"
    (($(field max_return | cut -d . -f 1) <= 40)) || fail "the run's time limit was lost"
    expect 0 "3 episodes of CartPole-v0" eval whole --env CartPole-v0 --episodes 3 --gif film.gif
    same "$(head -c 4 film.gif)" GIF8
    expect 0 "Score" eval whole/checkpoint.safetensors --episodes 1
    expect 2 "observation_shape" eval whole --env Acrobot-v1
    expect 2 "overwrite" eval whole --gif whole/policy.safetensors
    expect 2 "overwrite" eval whole --gif whole/checkpoint.safetensors
    expect 0 "Animation: film.gif" eval whole --episodes 1 --gif film.gif
    expect 0 "[8, 4]" inspect whole/policy.safetensors
    expect 0 "trainer.steps" inspect whole/checkpoint.safetensors
    expect 0 "F32" inspect "$root/tests/reference/sb3_policy.safetensors"
    head -c 2000 whole/checkpoint.safetensors >cut.safetensors
    expect 1 "cut.safetensors" inspect cut.safetensors
    expect 1 "settings.json" eval whole/settings.json
}

demonstrations() {
    "$recorder" play 1000
    "$recorder" empty 0
    expect 0 "1,000 steps in 10 episodes, of which 0 terminated; mean return 100" inspect play
    expect 0 "An empty recording" inspect empty
    local bc=(--algorithm bc --env CartPole-v1 --set time_limit=200 --set final_episodes=10 --json) whole
    expect 2 "--demonstrations FILE" train "${bc[@]}" --out refused
    expect 2 "empty holds no steps" train "${bc[@]}" --demonstrations empty --out refused
    expect 2 "observation_shape" train "${bc[@]}" --env Acrobot-v1 --demonstrations play --out refused
    expect 2 "at least 1010" train "${bc[@]}" --set demonstration_size=50 --demonstrations play --out refused
    expect 1 "missing" train "${bc[@]}" --demonstrations missing --out refused
    [[ ! -e refused ]] || fail "a refused command made a folder"
    expect 0 "reaches the mark of 190" train "${bc[@]}" --demonstrations play --until-return 190

    expect 0 "Score" train "${small[@]}" --demonstrations play --set max_steps=600
    whole=$(results)
    expect 0 "Report" train "${small[@]}" --demonstrations play --set max_steps=333 --out split
    expect 0 "has its demonstrations already" train --resume split --demonstrations play --set max_steps=600 --json
    same "$(results)" "$whole"

    expect 0 "Report" train "${small[@]}" --set max_steps=100 --out untaught
    expect 1 "a recording is needed" train --resume untaught --demonstrations split/policy.safetensors
    expect 0 "Report" train --resume untaught --demonstrations play --set max_steps=200
    expect 0 "has its demonstrations already" train --resume untaught --demonstrations play --set max_steps=300
}

# interrupt SIGNAL CODE ARGUMENT...: signals a run once it shows progress.
interrupt() {
    local code=0
    : >"$out"
    "$program" train "${@:3}" >"$out" 2>&1 &
    child=$!
    until grep -q updates "$out" || ! kill -0 "$child"; do sleep 0.02; done
    kill "-$1" "$child"
    wait "$child" || code=$?
    child=
    same "$code" "$2"
}

interrupts() {
    small+=(--env bsuite/Catch) # each of these runs makes a film, and this one has the fewest frames
    interrupt INT 130 "${small[@]}" --set max_steps=1e12 --out $'it\'s \033[2J'
    grep -qF -- "--resume 'it'\\''s ?[2J'" "$out" || fail "the folder was not quoted"
    if grep -q $'\033' "$out"; then fail "a folder's name reached the terminal as codes"; fi
    interrupt INT 130 "${small[@]}" --set max_steps=1e12 --out run
    same "$(field outcome)" '"cancelled"'
    [[ -s run/report.html && -s run/policy.safetensors ]] || fail "an interrupted run left no results"
    interrupt KILL 137 --resume run --set checkpoint_seconds=0
    interrupt TERM 143 --resume run --json
    local steps resumed
    steps=$(($(field env_steps) + 100))
    expect 0 "Score" train --resume run --set max_steps=$steps --set checkpoint_seconds=10 --json
    resumed=$(results)
    expect 0 "Score" train "${small[@]}" --set max_steps=$steps
    same "$resumed" "$(results)"
}

# on_terminal COLUMNS ARGUMENT...: trains with its output on a terminal of that width.
on_terminal() {
    # shellcheck disable=SC2016 # the inner shell expands them
    TERM=xterm python3 -c 'import pty, sys; sys.exit(pty.spawn(sys.argv[1:]) != 0)' \
        sh -c 'stty cols "$0" && exec "$@"' "$1" "$program" train "${@:2}" </dev/null >"$out" || fail "it failed"
}

# The last state of the line that is redrawn.
bar() { tr '\r' '\n' <"$out" | sed -n 's/\x1b\[K$//p' | tail -n 1; }

terminal() {
    on_terminal 120 "${small[@]}" --set max_steps=1200
    [[ $(bar) =~ ^\[=+\]\ 100%\ \ 1,200\ steps ]] || fail "no full bar"
    on_terminal 20 "${small[@]}" --set max_steps=1200
    same "$(bar)" "1,200 steps  train "
}

games() {
    expect 0 "Against perfect: won 0," train ppo-tictactoe --set max_steps=60000 --set final_episodes=8 --out run --json
    grep -q ' rating 1,[0-9]' "$out" || fail "no rating in the progress"
    grep -q '^[0-9]*,rating,' run/metrics.csv || fail "no rating in the log"
    grep -q "aria-label='Rating'" run/report.html || fail "no rating in the report"
    grep -q "against itself" run/report.html || fail "no game in the report"
    local best
    expect 0 '"perfect": {"matches": 200' eval run --episodes 400 --json
    best=$(field eval_return | head -n 1)
    expect 0 "Against random" eval run --episodes 400 --temperature 1000 --json
    awk "BEGIN { exit !($(field eval_return | head -n 1) < $best - 0.1) }" || fail "the temperature made it no weaker"

    expect 0 "The policy " play run --second --seed 1 --temperature 2 < <(seq 9)
    grep -qE '^(You win|The policy wins|It is a draw)\.$' "$out" || fail "the game did not end"
    expect 0 "That cell is taken." play run <<<$' 5 \r\n5\nQ'
    expect 0 "not a number from 1 to 9" play run < <(printf '%s\n' "" 0 10 x -1 "1 2" é "$(printf '1%.0s' {1..9000})" quit)
    same "$(grep -c "not a number" "$out")" 8
    expect 1 "the input ended before the game did" play run <<<5
    expect 2 "--temperature" play run --temperature 0
    expect 2 "name a policy file" play
    expect 2 "not a board game" play run --env Sumo-v0
    expect 2 "observation_shape" play run --env ConnectFour-v0

    expect 0 "Against negamax-4" train --algorithm ppo --env ConnectFour-v0 --set max_steps=8 --out four
    expect 0 " 1 2 3 4 5 6 7" play four < <(for column in 1 2 3 4 5 6 7; do yes $column | head -n 7; done)
    grep -qE '^(You win|The policy wins|It is a draw)\.$' "$out" || fail "the game did not end"
}

docs() {
    expect 0 "max_steps" list settings trainer --markdown
    same "$(grep -vxFf "$root/docs/settings.md" "$out")" ""
}

"$part"

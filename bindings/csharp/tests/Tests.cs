// Runs every public method of Tests. The one argument is a folder to write in.
using System;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;
using System.Threading;
using RLCore;
using RLCore.Interop;

static class Tests
{
    const string Small = "observation_shape=3 discrete_actions=2,3 slots=4";
    const string Nim = "observation_shape=5 discrete_actions=2 players=2 slots=16 hidden=16";
    static string folder;

    public static void LearnsCartPole()
    {
        using (var loop = new Loop("ppo"))
        {
            Expect(loop.Score() < 100, "a new agent to drop the pole");
            loop.Play(4000);
            Expect(loop.Score() >= 400, $"a score of 400, not {loop.Score()}");
        }
    }

    public static void PartsGoToTheirPlacesInRowsOfFloatsOrBytes()
    {
        const string Parts =
            "observation_shape=1 extra_features=1 entities=2x2,1x1 discrete_actions=2 action_mask=true";
        float[] expected = { 5, 1, 1, 2, 0, 0, 1, 3, 0, 1 };
        foreach (string type in new[] { "float", "byte" })
        {
            using (var agent = new Agent("ppo", $"{Parts} observation_type={type} slots=2"))
            {
                Layout layout = agent.Rows.Layout;
                Array both = type == "byte" ? (Array)new byte[2 * 44] : new float[2 * 11];
                Observations rows = type == "byte" ? (Observations)(byte[])both : (float[])both;
                layout.WriteObservation(rows, 1, type == "byte" ? (Observations)new byte[] { 9 } : new float[] { 9 });
                layout.WriteFeatures(rows, 1, new float[] { 5 });
                layout.WriteList(rows, 1, 0, new float[] { 1, 2, 8, 8 }, 1);
                layout.WriteList(rows, 1, 1, new float[] { 3 }, 1);
                layout.WriteMask(rows, 1, new float[] { 0, 1 });
                layout.WriteMask(rows, 0, new float[] { 1, 0 });
                float[] written = new float[10], actions = new float[2];
                Buffer.BlockCopy(both, 48, written, 0, 40);
                Expect(written.SequenceEqual(expected), "the library's layout");
                Expect(Convert.ToInt32(both.GetValue(both.Length / 2)) == 9, "the observation first");
                agent.Act(rows, actions);
                Expect(actions[0] == 0 && actions[1] == 1, "the masks to be obeyed");

                Short("count is 3, but must be from 0 to 2",
                    () => layout.WriteList(rows, 0, 0, new float[6], 3));
                Short("entries has 3 values", () => layout.WriteList(rows, 0, 0, new float[3], 2));
                Short("list is 2", () => layout.WriteList(rows, 0, 2, new float[1], 1));
                Short("row is 2", () => layout.WriteList(rows, 2, 0, new float[2], 1));
                Short("mask has 3 values", () => layout.WriteMask(rows, 0, new float[3]));
            }
        }
    }

    public static void APolicyTakesMoreRoom()
    {
        const string Targets = "entities=2x1 discrete_actions=2 entity_choices=0";
        using (var agent = new Agent("dqn", Targets))
        using (var heir = new Agent("dqn", Targets + " extra_features=1"))
        using (Policy policy = agent.CreatePolicy())
        {
            float[] few = { 2, -1, 3 }, action = new float[1], before = new float[2], after = new float[30];
            policy.ActWithScores(1, null, few, action, before);
            policy.Set("Entities", "30x1");
            Short("must have 31", () => policy.Act(1, null, few, action));
            var row = new float[policy.Rows.ObservationLength];
            policy.Rows.Layout.WriteList(row, 0, 0, new float[] { -1, 3 }, 2);
            Short("must have 30", () => policy.ActWithScores(1, null, row, action, before));
            policy.ActWithScores(1, null, row, action, after);
            Expect(policy.Rows.Layout.Room(0) == 30 && after.Take(2).SequenceEqual(before), "the same scores");
            heir.Transfer(agent, new[] { -1 });
        }
    }

    public static void AnAgentSaysWhyItIsNotLearning()
    {
        using (var agent = new Agent("ppo", Small))
        {
            Expect(agent.Advice().Length == 0, "no finding at first");
            for (int step = 0; step < 2100; step++)
            {
                agent.Act(new float[3], new float[2]);
                agent.Observe(new float[1], new End[1]);
            }
            Expect(agent.Advice()[0].StartsWith("Frozen observations: "), "a finding about the observations");
        }
    }

    public static void ASnapshotIsTakenBetweenStepsAndWrittenOnAnotherThread()
    {
        string path = Path.Combine(folder, "snapshot");
        var agent = new Agent("dqn", "observation_shape=1 discrete_actions=2");
        using (Snapshot snapshot = agent.CreateSnapshot())
        {
            Refused(Status.Order, "complete", () => snapshot.Save(path));
            do
            {
                agent.Act(new float[1], new float[1]);
                agent.Observe(new float[1], new End[1]);
            } while (!snapshot.Step(50));
            byte[] expected = agent.ToBytes();
            agent.Dispose();
            var writer = new Thread(() => snapshot.Save(path));
            writer.Start();
            writer.Join();
            Expect(File.ReadAllBytes(path).SequenceEqual(expected), "the file to hold the agent");
            Expect(snapshot.ToBytes().SequenceEqual(expected), "the same in memory");
        }
    }

    public static void AnAgentCopiesWhatItIsShownLiveOrRecorded()
    {
        const string Signs = "observation_shape=1 discrete_actions=2 slots=6";
        using (Agent live = new Agent("bc", Signs), later = new Agent("bc", Signs))
        using (var recording = new Recording(live.CopyConfig()))
        {
            float[] signs = { -1, 1 }, copied = new float[2];
            End[] ends = { End.Terminated, End.Terminated };
            for (int step = 0; step < 100; step++)
            {
                live.Demonstrate(2, new[] { 5, 2 }, signs, new float[] { 1, 0 });
                live.Observe(2, new[] { 2, 5 }, new float[2], ends);
                recording.Demonstrate(signs, new float[] { 0, 1 });
                recording.Observe(new float[2], ends);
            }
            later.AddRecording(recording);
            foreach (Agent agent in new[] { live, later })
            {
                agent.Learn();
                agent.CreatePolicy().Act(signs, copied);
                Expect(copied[agent == live ? 0 : 1] == 1 && copied.Sum() == 1, "its own teacher's actions");
            }
        }
    }

    public static void LearnsNimAgainstItselfAndTemperatureWeakensAPastSelf()
    {
        // Each takes one or two of up to five stones, and the last stone wins.
        using (var agent = new Agent("ppo", Nim))
        {
            for (int game = 0; game < 20000; game++)
            {
                for (int match = game % 8, stones = game % 5 + 1, seat = 0; stones > 0; seat = 1 - seat)
                {
                    stones -= Take(agent, 2 * match + seat, stones);
                    float won = stones > 0 ? 0 : 1 - 2 * seat;
                    End end = stones > 0 ? End.None : End.Terminated;
                    agent.ObserveMatches(1, new[] { match }, new[] { won, -won }, new[] { end });
                }
                agent.Learn();
            }
            Func<Policy, double> wins = policy =>
                Enumerable.Range(0, 400).Average(i => Take(policy, 0, 4 + i % 2) == 1 + i % 2 ? 1 : 0);
            int members = (int)agent.Metric("pool_members");
            using (Policy oldest = agent.CreatePolicyFromPool(0), newest = agent.CreatePolicyFromPool(members - 1))
            {
                Expect(wins(agent.CreatePolicy()) == 1 && wins(newest) > 0.8, "the winning moves");
                Expect(newest.CopyConfig().GetNumber("rating") > oldest.CopyConfig().GetNumber("rating"), "progress");
                newest.Set("temperature", 100);
                Expect(wins(newest) < 0.65, "moves at random");
            }
            Refused(Status.Argument, "members", () => agent.CreatePolicyFromPool(members));
        }
    }

    public static void ABuiltInGameHasARowForEachSeat()
    {
        using (var env = new Env("TicTacToe-v0", 3))
        using (var agent = new Agent(env.CreateConfig("ppo", "slots=6")))
        {
            int length = env.Rows.ObservationLength;
            float[] seen = new float[6 * length], row = new float[length], move = new float[1];
            float[] moves = new float[6], rewards = new float[6];
            var slots = new int[6];
            var ends = new End[3];
            env.Reset(seen);
            for (int turn = 0; turn < 9; turn++)
            {
                foreach (int slot in slots.Take(env.GetMovers(slots)))
                {
                    Array.Copy(seen, slot * length, row, 0, length);
                    agent.Act(1, new[] { slot }, row, move);
                    moves[slot] = move[0];
                }
                env.Step(moves, seen, rewards, ends);
                agent.ObserveMatches(rewards, ends);
            }
            Expect(agent.Metric("episodes") == 6 && env.Opponents[0] == "random", "three whole matches");
            Short("observations", () => env.Reset(new float[3 * length]));
            Short("rewards has 3 values", () => env.Step(moves, seen, new float[3], ends));
            Short("slots has 3 values", () => env.GetMovers(new int[3]));
        }
    }

    public static void AMatchsArraysAreChecked()
    {
        using (Agent agent = new Agent("ppo", Nim), alone = new Agent("ppo", Small))
        {
            End[] cut = { End.Truncated };
            float[] rewards = { 0, 1 };
            Take(agent, 1, 5);
            Short("rewards has 1 values, but must have 2", () => agent.ObserveMatches(1, null, new float[1], cut));
            Short("rewards has 4 values", () => agent.ObserveMatches(new float[4], cut));
            Short("ends", () => agent.ObserveMatches(rewards, null));
            Short("matches has 0 values", () => agent.ObserveMatches(1, new int[0], rewards, cut));
            Short("has 5 values, but must have 10", () => agent.ObserveMatches(rewards, cut, new float[5]));
            Refused(Status.Argument, "count is -1", () => agent.ObserveMatches(-1, null, rewards, cut));
            agent.ObserveMatches(rewards, cut, new float[10]);
            Expect(agent.Metric("episodes") == 1, "an episode for the seat that acted");
            Refused(Status.Argument, "players is 1", () => alone.ObserveMatches(new float[1], cut));
        }
    }

    public static void ARecordingIsRefusedWhereItsSpacesMeanSomethingElse()
    {
        using (var agent = new Agent("ppo", Small) { SpaceDescription = "x, y, speed" })
        using (var made = new Recording(agent.CopyConfig()) { SpaceDescription = "x, y, höhe" })
        using (Recording recording = Recording.FromBytes(made.ToBytes()))
        {
            Expect(recording.SpaceDescription == "x, y, höhe", "the text to be saved");
            Refused(Status.Argument, "speed", () => agent.AddRecording(recording));
            Short("value", () => recording.SpaceDescription = null);
            recording.SpaceDescription = agent.CreatePolicy().SpaceDescription;
            agent.AddRecording(recording);
        }
    }

    public static void OnlyAChangedActionCountsAsOverridden()
    {
        using (var agent = new Agent("ppo", Small))
        {
            float[] actions = new float[4];
            Refused(Status.Order, "slot 3", () => agent.Override(1, new[] { 3 }, actions));
            agent.Act(new float[6], actions);
            actions[2] = 1 - actions[2];
            agent.Override(actions);
            agent.Observe(new float[2], new[] { End.Terminated, End.Terminated });
            Expect(agent.Metric("overridden_steps") == 1, "one overridden step");
        }
    }

    public static void ATransferFollowsItsMaps()
    {
        using (var source = new Agent("dqn", "observation_shape=2 discrete_actions=2 seed=3"))
        using (var heir = new Agent("dqn", "observation_shape=2 extra_features=1 discrete_actions=3"))
        {
            Short("observationMap has 2 values, but must have 3", () => heir.Transfer(source, new int[2]));
            Short("actionMap has 4 values, but must have 3", () => heir.Transfer(source, null, new int[4]));
            Short("source", () => heir.Transfer(null));
            heir.Transfer(source, new[] { 1, -1, 0 }, new[] { -1, 1, 0 });
            float[] before = new float[2], after = new float[3];
            source.CreatePolicy().ActWithScores(1, null, new[] { 0.5f, -1 }, new float[1], before);
            heir.CreatePolicy().ActWithScores(1, null, new[] { -1, 7, 0.5f }, new float[1], after);
            Expect(Math.Abs(before[0] - before[1]) > 1e-4, "two scores that differ");
            Expect(Math.Abs(after[2] - before[0]) + Math.Abs(after[1] - before[1]) < 1e-5, "the source's scores");
        }
        using (var mixed = new Agent("ppo", "observation_shape=2,3 discrete_actions=2,3 action_low=0 action_high=1"))
        {
            Short("must have 6", () => mixed.Transfer(mixed, new int[0]));
            Short("must have 6", () => mixed.Transfer(mixed, null, new int[0]));
        }
    }

    public static void ARecordingGivesItsEpisodesBackAndGrowsAcrossRuns()
    {
        string path = Path.Combine(folder, "recording");
        var spaces = new Config("bc", "observation_shape=4 observation_type=byte discrete_actions=2");
        byte[] rows = { 1, 2, 3, 4, 5, 6, 7, 8 };
        using (var first = new Recording(spaces))
        {
            first.AddEpisode(rows, new float[] { 1 }, new[] { 0.5f }, End.Truncated);
            first.Save(path);
        }
        using (Recording recording = Recording.Load(path))
        {
            recording.Append(Recording.FromBytes(recording.ToBytes()));
            int[] slot = { 900 };
            recording.Demonstrate(1, slot, rows, new float[1]);
            recording.Reset(1, slot);
            recording.Demonstrate(1, slot, new byte[] { 9, 9, 9, 9 }, new float[1]);
            recording.Observe(1, slot, new float[] { 2 }, new[] { End.Terminated });
            Expect(recording.EpisodeCount == 3 && recording.StepCount == 3, "three episodes of a step each");
            Episode copy = recording.ReadEpisode(1), last = recording.ReadEpisode(2);
            Expect(((byte[])copy.Observations).SequenceEqual(rows) && copy.End == End.Truncated, "the final row");
            Expect(copy.Actions.Single() == 1 && copy.Rewards.Single() == 0.5f, "the action and the reward");
            Expect(((byte[])last.Observations).Sum(value => value) == 36 && last.End == End.Terminated, "one row");
            Refused(Status.Argument, "index", () => recording.ReadEpisode(3));
            Refused(Status.Argument, "observation_shape", () => new Agent("ppo", Small).AddRecording(recording));
        }
    }

    public static void ErrorsCarryTheLibrarysReason()
    {
        Refused(Status.Argument, "gamma", () => new Config("ppo", "gama=0.9"));
        Refused(Status.Argument, "größe", () => new Config("größe"));
        Refused(Status.Argument, "Tetris", () => new Env("Tetris"));
        Refused(Status.Argument, "threads", () => new Agent(new Config("ppo", Small), threads: 0));
        Refused(Status.Argument, "device", () => new Agent(new Config("ppo", Small), device: "gpu"));
        Refused(Status.System, "missing", () => Agent.Load(Path.Combine(folder, "missing")));
        using (var agent = new Agent("ppo", Small))
        {
            Refused(Status.Argument, "episode_return", () => agent.Metric("episode_retrun"));
            Refused(Status.Order, "slot 2", () => agent.Observe(1, new[] { 2 }, new float[1], new End[1]));
            Refused(Status.Argument, "-1", () => agent.Act(-1, null, new float[3], new float[2]));
            Throws<ArgumentException>("zero character", () => agent.Save(folder + "/cut\0short"));
            agent.Act(new float[3], new float[2]);
            Expect(agent.Metric("steps") == 1, "the agent to stay usable");
        }
    }

    public static void ShortArraysNeverReachTheLibrary()
    {
        float[] plenty = new float[99], one = new float[1];
        End[] ends = new End[99];
        using (var agent = new Agent("ppo", Small))
        using (Policy policy = agent.CreatePolicy())
        using (var env = new Env("CartPole-v1", 2))
        {
            Short("observations has 1 values, but must have whole rows of 3", () => agent.Act(one, plenty));
            Short("observations has 1 values, but must have 6", () => agent.Act(2, null, one, plenty));
            Short("actions has 99 values, but must have 4294967294",
                () => agent.Act(int.MaxValue, null, plenty, plenty));
            Short("values has 1", () => agent.Values(2, plenty, one));
            Short("observations must be a float[]", () => agent.Act(new byte[12], plenty));
            Short("actions has 1", () => agent.Act(new float[3], one));
            Short("slots has 0", () => agent.Act(1, new int[0], plenty, plenty));
            Short("slots has 1", () => agent.Reset(2, new int[1]));
            Short("slots has 1", () => agent.Observe(2, new int[1], plenty, ends));
            Short("rewards has 1", () => agent.Observe(2, null, one, ends));
            Short("ends has 1", () => agent.Observe(new float[2], new End[1]));
            Short("finalObservations has 1", () => agent.Observe(one, ends, one));
            Short("observations has 1", () => agent.Values(1, one, plenty));
            Short("scores has 4 values, but must have 5",
                () => policy.ActWithScores(1, null, plenty, plenty, new float[4]));
            Short("actions has 1", () => policy.ActWithScores(1, null, plenty, one, plenty));
            Short("observations has 1", () => env.Reset(one));
            Short("actions has 1", () => env.Step(one, plenty, plenty, ends));
            Short("rewards has 1", () => env.Step(plenty, plenty, one, ends));
            Short("ends has 1", () => env.Step(plenty, plenty, plenty, new End[1]));
            Short("finalObservations has 1", () => env.Step(plenty, plenty, plenty, ends, one));
            var recording = new Recording(agent.CopyConfig());
            foreach (IPupil pupil in new IPupil[] { agent, recording })
            {
                Short("actions has 1", () => pupil.Demonstrate(new float[3], one));
                Short("observations has 1", () => pupil.Demonstrate(1, null, one, plenty));
                Short("slots has 0", () => pupil.Demonstrate(1, new int[0], plenty, plenty));
                Short("finalObservations has 1", () => pupil.Observe(one, ends, one));
                Short("ends has 0", () => pupil.Observe(one, new End[0]));
            }
            Short("actions has 1 values, but must have whole rows of 2", () => agent.Override(one));
            Short("actions has 1", () => agent.Override(1, null, one));
            Short("slots has 1", () => recording.Reset(2, new int[1]));
            Short("observations has 3 values, but must have 6",
                () => recording.AddEpisode(new float[3], new float[2], one, End.Truncated));
            Short("observations has 6 values, but must have 3",
                () => recording.AddEpisode(new float[6], new float[2], one, End.Terminated));
            Short("actions has 1", () => recording.AddEpisode(new float[3], one, one, End.Terminated));
            Short("recording", () => agent.AddRecording(null));
            Short("observations", () => agent.Act((float[])null, plenty));
            Short("policy", () => agent.Adopt(null));
            Expect(agent.Metric("steps") == 0, "no call to have gone through");
        }
    }

    public static void ScoresValuesAndBytesAreWritten()
    {
        using (var agent = new Agent("ppo", "observation_shape=6 observation_type=byte discrete_actions=2,3"))
        using (Policy policy = agent.CreatePolicy())
        {
            Expect(agent.Rows.ObservesBytes && agent.Rows.ObservationLength == 8, "rows of 6 bytes and padding");
            byte[] row = { 9, 200, 3, 70, 0, 255, 0, 0 };
            float[] scores = new float[5], value = { float.NaN };
            policy.ActWithScores(1, null, row, new float[2], scores);
            agent.Values(1, row, value);
            Expect(Math.Abs(scores.Sum() - 2) < 1e-5 && !float.IsNaN(value[0]), "two distributions and a value");
            Short("must be a byte[]", () => agent.Act(new float[8], new float[2]));
        }
    }

    public static void TheLoopMakesNoGarbage()
    {
        using (var loop = new Loop("dqn"))
        using (Policy policy = loop.Agent.CreatePolicy())
        {
            float[] observation = new float[4], action = new float[1];
            long[] allocated = new long[3];
            for (int round = 0; round < allocated.Length; round++) // the first one compiles
            {
                loop.Play(100);
                policy.Act(observation, action);
                loop.Agent.Metric("due_updates");
                allocated[round] = GC.GetAllocatedBytesForCurrentThread();
            }
            Expect(loop.Agent.Metric("updates") > 0, "updates");
            Expect(allocated[2] == allocated[1], $"no garbage, not {allocated[2] - allocated[1]} bytes");
            GC.KeepAlive(new byte[16]);
            Expect(GC.GetAllocatedBytesForCurrentThread() > allocated[2], "the counter to notice one small array");
        }
    }

    public static void SavesToFilesAndToMemory()
    {
        string path = Path.Combine(folder, "Spielstände ゲーム 🎮");
        using (var loop = new Loop("dqn"))
        {
            loop.Play(200);
            Agent agent = loop.Agent;
            byte[] bytes = agent.ToBytes();
            agent.Save(path);
            Expect(File.ReadAllBytes(path).SequenceEqual(bytes), "the file to hold the same bytes");
            Expect(agent.ToBytes(replay: false).Length < bytes.Length, "less without the replay buffer");
            Expect(Agent.FromBytes(bytes).ToBytes().SequenceEqual(bytes), "the same agent from memory");
            Expect(Agent.Load(path, threads: 2).WeightsHash == agent.WeightsHash, "the same weights from the file");

            Policy policy = agent.CreatePolicy();
            policy.Save(path);
            Expect(Policy.Load(path).WeightsHash == policy.WeightsHash, "the same policy from the file");
            var heir = new Agent(agent.CopyConfig());
            heir.Adopt(Policy.FromBytes(policy.ToBytes()));
            Expect(heir.CreatePolicy().WeightsHash == policy.WeightsHash, "the same policy from memory");

            bytes[bytes.Length - 1] ^= 1;
            Refused(Status.Format, "checksum", () => Agent.FromBytes(bytes));
            Refused(Status.Format, "", () => Policy.FromBytes(new byte[0]));
        }
    }

    public static void SettingsIgnoreTheCulture()
    {
        Thread.CurrentThread.CurrentCulture = new CultureInfo("de-DE");
        using (var config = new Config("PPO", Small))
        {
            config.Set("gamma", 0.5);
            config.SetJson("{\"hidden\": [8, 4]}");
            Expect(config.Get("gamma") == "0.5" && config.Get("hidden") == "8,4", "the values that were set");
            Expect(config.Algorithm == "ppo" && config.Keys.Contains("gamma"), "the algorithm and its keys");
            var agent = new Agent(config);
            agent.Set("learning_rate", 0.25);
            Expect(agent.CopyConfig().GetNumber("learning_rate") == 0.25, "the changed rate");
            Expect(agent.MetricNames.Contains("entropy"), "PPO's metrics");
            Expect(agent.CreatePolicy().CopyConfig().Algorithm == "ppo", "a policy to name its algorithm");
        }
        Expect(Library.Algorithms.Contains("sac") && Library.Envs.Contains("Pendulum-v1"), "the lists of names");
        Expect(Version.Parse(Library.Version).Minor == Native.RLCORE_VERSION_MINOR, "the header's version");
    }

    public static void AnActorKeepsItsLearnerAlive()
    {
        var learner = new Agent("ppo", Small + " actors=1");
        AgentHandle parent = learner.Handle;
        Actor actor = learner.CreateActor();
        ThreadStart play = () =>
        {
            for (int step = 0; step < 10; step++)
            {
                actor.Act(new float[3], new float[2]);
                actor.Observe(new float[1], new[] { End.Terminated });
            }
        };
        var thread = new Thread(play);
        thread.Start();
        thread.Join();
        learner.Learn();
        Expect(learner.Metric("episodes") == 10, "the actor's episodes to reach the learner");

        learner.Dispose();
        Throws<ObjectDisposedException>("Agent", () => learner.Learn());
        Expect(!parent.IsClosed, "the learner to wait for its actor");
        play();
        actor.Dispose();
        actor.Dispose();
        Expect(parent.IsClosed, "the learner to go with its last actor");
    }

    public static unsafe void FinalizersFreeEverythingInAnyOrder()
    {
        Allocator.AllocateCallback allocate = Allocate;
        Allocator.ReleaseCallback release = Release;
        var thread = new Thread(() => // whose stack is gone afterwards, so that no stale pointer keeps anything
        {
            var allocator = new Allocator
            {
                size = sizeof(Allocator),
                allocate = Marshal.GetFunctionPointerForDelegate(allocate),
                release = Marshal.GetFunctionPointerForDelegate(release),
            };
            IntPtr created;
            RLCoreException.Check(Native.rlcore_context_create(&allocator, &created));
            var context = new ContextHandle(created);
            for (int i = 0; i < 20; i++)
            {
                RLCoreException.Check(
                    Native.rlcore_agent_create(context, new Config("ppo", Small + " actors=1").Handle, &created));
                var learner = new AgentHandle(created, context);
                RLCoreException.Check(Native.rlcore_agent_create_actor(learner, &created));
                GC.KeepAlive(new AgentHandle(created, learner));
            }
        });
        thread.Start();
        thread.Join();
        Expect(allocations > 20, "the callbacks to be used");
        for (int i = 0; i < 200 && Interlocked.Read(ref bytesInUse) != 0; i++)
        {
            Thread.Sleep(i);
            GC.Collect();
            GC.WaitForPendingFinalizers();
        }
        Expect(bytesInUse == 0, $"no memory in use, not {bytesInUse} bytes");
        GC.KeepAlive(allocate);
        GC.KeepAlive(release);
    }

    public static void EveryDeclarationIsInTheLibrary() => Marshal.PrelinkAll(typeof(Native));

    static long bytesInUse, allocations;

    [DllImport("libc.so.6")] static extern unsafe void* aligned_alloc(IntPtr alignment, IntPtr bytes);
    [DllImport("libc.so.6")] static extern unsafe void free(void* block);

    static unsafe void* Allocate(void* user, long bytes, int alignment)
    {
        allocations++;
        Interlocked.Add(ref bytesInUse, bytes);
        return aligned_alloc((IntPtr)alignment, (IntPtr)bytes);
    }

    static unsafe void Release(void* user, void* block, long bytes)
    {
        Interlocked.Add(ref bytesInUse, -bytes);
        free(block);
    }

    static int Take(IDecider player, int slot, int stones)
    {
        float[] heap = new float[5], action = new float[1];
        heap[stones - 1] = 1;
        player.Act(1, new[] { slot }, heap, action);
        return 1 + (int)action[0];
    }

    static void Expect(bool holds, string what)
    {
        if (!holds) throw new InvalidOperationException("expected " + what);
    }

    static T Throws<T>(string words, Action call) where T : Exception
    {
        try
        {
            call();
        }
        catch (T error)
        {
            Expect(error.Message.Contains(words), $"\"{words}\" in \"{error.Message}\"");
            return error;
        }
        throw new InvalidOperationException($"expected {typeof(T).Name} with \"{words}\"");
    }

    static void Short(string words, Action call) => Throws<ArgumentException>(words, call);

    static void Refused(Status status, string words, Action call) =>
        Expect(Throws<RLCoreException>(words, call).Status == status, $"the status {status} with \"{words}\"");

    static int Main(string[] arguments)
    {
        folder = arguments[0];
        int failures = 0;
        foreach (MethodInfo test in typeof(Tests).GetMethods(BindingFlags.Public | BindingFlags.Static))
        {
            try
            {
                test.Invoke(null, null);
                Console.WriteLine($"ok     {test.Name}");
            }
            catch (TargetInvocationException error)
            {
                Console.WriteLine($"FAILED {test.Name}: {error.InnerException}");
                failures++;
            }
        }
        return failures;
    }
}

using System;
using RLCore.Interop;
using static RLCore.RLCoreException;

namespace RLCore
{
    /// <summary>
    /// Copies of a built-in environment that step together. Copy i goes with an agent's slot i. With several Players
    /// it is match i, and has an observation, an action and a reward for each seat.
    /// </summary>
    public sealed unsafe class Env : Resource<EnvHandle>
    {
        public Env(string name, int count = 1, ulong seed = 0) : base(Create(name, count, seed))
        {
            Count = count;
            int players, observationBytes, actionFloats;
            Check(Native.rlcore_env_get(Handle, Native.RLCORE_ENV_PLAYERS, &players));
            Players = players;
            Check(Native.rlcore_env_row_sizes(Handle, &observationBytes, &actionFloats));
            using (Config spaces = CreateConfig("ppo")) Rows = new Rows(observationBytes, actionFloats, spaces);
        }

        public int Count { get; }
        public int Players { get; }
        public Rows Rows { get; }

        /// <summary>The fixed opponents that Policy.Evaluate plays against, if there are several Players.</summary>
        public string[] Opponents => Utf8.List(index => Utf8.Decode(Native.rlcore_env_opponent_name(Handle, index)));

        int Seats => Count * Players;

        /// <summary>Writes the slots of the seats that have a move, and returns how many there are.</summary>
        /// <param name="slots">Needs room for every seat of every copy.</param>
        public int GetMovers(int[] slots)
        {
            Rows.Require(slots, Count, Players, nameof(slots));
            byte* moving = stackalloc byte[Players];
            int found = 0;
            for (int copy = 0; copy < Count; copy++)
            {
                Check(Native.rlcore_env_get_movers(Handle, copy, moving));
                for (int seat = 0; seat < Players; seat++)
                    if (moving[seat] != 0) slots[found++] = copy * Players + seat;
            }
            return found;
        }

        /// <summary>An agent's settings with this environment's spaces and players. It leaves `slots` to you.</summary>
        public Config CreateConfig(string algorithm, string settings = "")
        {
            var config = new Config(algorithm, settings);
            Check(Native.rlcore_env_write_spaces(Handle, config.Handle));
            return config;
        }

        /// <summary>Starts a new episode in every copy, and writes the first observations.</summary>
        public void Reset(Observations observations)
        {
            using (Pinned seen = Rows.Pin(observations, Seats, nameof(observations)))
                Check(Native.rlcore_env_reset_matches(Handle, Players, seen.Start));
        }

        /// <summary>
        /// Steps every copy, and writes all the other arrays. One whose episode ends starts its next at once.
        /// </summary>
        public void Step(float[] actions, Observations observations, float[] rewards, End[] ends,
                         Observations finalObservations = default(Observations))
        {
            Rows.Require(actions, Seats, Rows.ActionLength, nameof(actions));
            Rows.Require(rewards, Seats, 1, nameof(rewards));
            Rows.Require(ends, Count, 1, nameof(ends));
            using (Pinned seen = Rows.Pin(observations, Seats, nameof(observations)))
            using (Pinned finals = Rows.Pin(finalObservations, Seats, nameof(finalObservations), optional: true))
            fixed (float* chosen = actions, earned = rewards)
            fixed (End* ended = ends)
                Check(Native.rlcore_env_step(Handle, chosen, earned, finals.Start, (byte*)ended, seen.Start));
        }

        static EnvHandle Create(string name, int count, ulong seed)
        {
            IntPtr created;
            fixed (byte* text = Utf8.Encode(name, nameof(name)))
                Check(Native.rlcore_env_create(Library.DefaultContext, text, count, seed, &created));
            return new EnvHandle(created);
        }
    }
}

using System;
using RLCore.Interop;
using static RLCore.RLCoreException;

namespace RLCore
{
    /// <summary>Copies of a built-in environment that step together. Copy i goes with an agent's slot i.</summary>
    public sealed unsafe class Env : Resource<EnvHandle>
    {
        public Env(string name, int count = 1, ulong seed = 0) : base(Create(name, count, seed))
        {
            Count = count;
            int observationBytes, actionFloats;
            Check(Native.rlcore_env_row_sizes(Handle, &observationBytes, &actionFloats));
            using (Config spaces = CreateConfig("ppo")) Rows = new Rows(observationBytes, actionFloats, spaces);
        }

        public int Count { get; }
        public Rows Rows { get; }

        /// <summary>An agent's settings with this environment's spaces. It leaves `slots` to you.</summary>
        public Config CreateConfig(string algorithm, string settings = "")
        {
            var config = new Config(algorithm, settings);
            Check(Native.rlcore_env_write_spaces(Handle, config.Handle));
            return config;
        }

        /// <summary>Starts a new episode in every copy, and writes the first observations.</summary>
        public void Reset(Observations observations)
        {
            using (Pinned seen = Rows.Pin(observations, Count, nameof(observations)))
                Check(Native.rlcore_env_reset(Handle, seen.Start));
        }

        /// <summary>
        /// Steps every copy, and writes all the other arrays. One whose episode ends starts its next at once.
        /// </summary>
        public void Step(float[] actions, Observations observations, float[] rewards, End[] ends,
                         Observations finalObservations = default(Observations))
        {
            Rows.Require(actions, Count, Rows.ActionLength, nameof(actions));
            Rows.Require(rewards, Count, 1, nameof(rewards));
            Rows.Require(ends, Count, 1, nameof(ends));
            using (Pinned seen = Rows.Pin(observations, Count, nameof(observations)))
            using (Pinned finals = Rows.Pin(finalObservations, Count, nameof(finalObservations), optional: true))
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

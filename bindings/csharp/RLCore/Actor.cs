using System;
using System.Collections.Generic;
using RLCore.Interop;
using static RLCore.RLCoreException;

namespace RLCore
{
    /// <summary>
    /// The part of an agent that plays. <see cref="Agent.CreateActor"/> makes one for another thread.
    /// </summary>
    public unsafe class Actor : Decider<AgentHandle>, IPupil
    {
        // So that reading a metric in every frame makes no garbage.
        readonly Dictionary<string, byte[]> encodedNames =
            new Dictionary<string, byte[]>(StringComparer.OrdinalIgnoreCase);

        internal Actor(AgentHandle handle) : base(handle)
        {
            using (Config config = CopyConfig()) Players = (int)config.GetNumber("players");
        }

        /// <summary>The seats in a match. Slot match * Players + seat is one of them.</summary>
        public int Players { get; }

        public string[] MetricNames => Utf8.List(index => Utf8.Decode(Native.rlcore_agent_metric_name(Handle, index)));

        /// <summary>
        /// Tells which actions slots 0, 1 and so on really took, between Act and Observe: one for each row. They are
        /// learned from, and not imitated. One that equals the slot's own changes nothing.
        /// </summary>
        public void Override(float[] actions) => Override(Rows.CountActions(actions), null, actions);

        /// <summary>
        /// Overrides in the first <paramref name="count"/> slots, or 0 to count - 1 for null. Arrays can be longer.
        /// </summary>
        public void Override(int count, int[] slots, float[] actions)
        {
            Rows.RequireActions(count, slots, actions);
            fixed (int* which = slots)
            fixed (float* taken = actions)
                Check(Native.rlcore_agent_override(Handle, count, which, taken));
        }

        public void Demonstrate(Observations observations, float[] actions) =>
            Demonstrate(Rows.Count(observations), null, observations, actions);

        public void Demonstrate(int count, int[] slots, Observations observations, float[] actions)
        {
            Rows.RequireActions(count, slots, actions);
            using (Pinned seen = Rows.Pin(observations, count, nameof(observations)))
            fixed (int* which = slots)
            fixed (float* taken = actions)
                Check(Native.rlcore_agent_demonstrate(Handle, count, which, seen.Start, taken));
        }

        public void Observe(float[] rewards, End[] ends, Observations finalObservations = default(Observations)) =>
            Observe(rewards?.Length ?? 0, null, rewards, ends, finalObservations);

        public void Observe(int count, int[] slots, float[] rewards, End[] ends,
                            Observations finalObservations = default(Observations))
        {
            Rows.RequireOutcomes(count, slots, rewards, ends);
            using (Pinned finals = Rows.Pin(finalObservations, count, nameof(finalObservations), optional: true))
            fixed (int* which = slots)
            fixed (float* earned = rewards)
            fixed (End* ended = ends)
                Check(Native.rlcore_agent_observe(Handle, count, which, earned, finals.Start, (byte*)ended));
        }

        /// <summary>
        /// In place of Observe, with several Players: reports to every seat of matches 0, 1 and so on, one for each
        /// end. A seat that has not acted, such as one that you play yourself, is passed over.
        /// </summary>
        /// <param name="rewards">One for each seat of each match. They add up until the seat's next move.</param>
        /// <param name="finalObservations">A row for each reward, read only where the match was truncated.</param>
        public void ObserveMatches(float[] rewards, End[] ends, Observations finalObservations = default(Observations))
        {
            int count = (ends ?? throw new ArgumentNullException(nameof(ends))).Length;
            Rows.RequireExactly(rewards, count, Players, nameof(rewards));
            ObserveMatches(count, null, rewards, ends, finalObservations);
        }

        /// <summary>
        /// Reports on the first <paramref name="count"/> matches, or 0 to count - 1 for null. Arrays can be longer.
        /// </summary>
        public void ObserveMatches(int count, int[] matches, float[] rewards, End[] ends,
                                   Observations finalObservations = default(Observations))
        {
            if (matches != null) Rows.Require(matches, count, 1, nameof(matches));
            Rows.Require(rewards, count, Players, nameof(rewards));
            Rows.Require(ends, count, 1, nameof(ends));
            int seats = Math.Max(count, 0) * Players;
            using (Pinned finals = Rows.Pin(finalObservations, seats, nameof(finalObservations), optional: true))
            fixed (int* which = matches)
            fixed (float* earned = rewards)
            fixed (End* ended = ends)
                Check(Native.rlcore_agent_observe_matches(Handle, count, which, earned, finals.Start, (byte*)ended));
        }

        /// <summary>Reads a metric, such as "steps", "due_updates" or "episode_return".</summary>
        public double Metric(string name)
        {
            byte[] encoded;
            if (name == null || !encodedNames.TryGetValue(name, out encoded)) encoded = Utf8.Encode(name, nameof(name));
            double value;
            fixed (byte* text = encoded) Check(Native.rlcore_agent_metric(Handle, text, &value));
            encodedNames[name] = encoded;
            return value;
        }

        public override Config CopyConfig() => Config.CopyOf(Native.rlcore_agent_config(Handle), Handle);

        internal override int NativeRowSizes(int* bytes, int* floats) =>
            Native.rlcore_agent_row_sizes(Handle, bytes, floats);
        internal override int NativeHash(ulong* hash) => Native.rlcore_agent_weights_hash(Handle, hash);
        internal override int NativeReset(int count, int* slots) => Native.rlcore_agent_reset(Handle, count, slots);
        internal override int NativeSet(byte* key, byte* value) => Native.rlcore_agent_set(Handle, key, value);
        internal override byte* NativeDescription() => Native.rlcore_agent_space_description(Handle);
        internal override int NativeDescribe(byte* text) => Native.rlcore_agent_set_space_description(Handle, text);

        internal override int NativeAct(int count, int* slots, void* observations, float* actions) =>
            Native.rlcore_agent_act(Handle, count, slots, observations, actions);
    }
}

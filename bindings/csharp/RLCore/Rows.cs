using System;
using System.Runtime.InteropServices;
using RLCore.Interop;

namespace RLCore
{
    /// <summary>What a step did to its episode. Both flags together count as terminated.</summary>
    [Flags]
    public enum End : byte
    {
        None = Native.RLCORE_END_NONE,
        Terminated = Native.RLCORE_END_TERMINATED,
        Truncated = Native.RLCORE_END_TRUNCATED,
    }

    /// <summary>Observation rows. Pass a float[], or a byte[] where `observation_type` is `byte`.</summary>
    public struct Observations
    {
        internal Array Values;

        public static implicit operator Observations(float[] values) => new Observations { Values = values };
        public static implicit operator Observations(byte[] values) => new Observations { Values = values };
        public static explicit operator float[](Observations rows) => (float[])rows.Values;
        public static explicit operator byte[](Observations rows) => (byte[])rows.Values;
    }

    /// <summary>The sizes of an observation row and an action row, which every array is checked against.</summary>
    public sealed class Rows
    {
        internal Rows(int observationBytes, int actionLength, Config spaces)
        {
            ObservesBytes = spaces.Get("observation_type") == "byte";
            ObservationLength = ObservesBytes ? observationBytes : observationBytes / sizeof(float);
            ActionLength = actionLength;
            Layout = new Layout(this, observationBytes, spaces);
        }

        /// <summary>Builds observation rows that have extra features, lists of entities or a mask.</summary>
        public Layout Layout { get; }

        /// <summary>Whether observations go in a byte[] and not a float[].</summary>
        public bool ObservesBytes { get; }

        /// <summary>The elements in an observation row.</summary>
        public int ObservationLength { get; }

        /// <summary>The floats in an action row.</summary>
        public int ActionLength { get; }

        /// <summary>The number of rows in observations that hold nothing else.</summary>
        internal int Count(Observations observations) =>
            WholeRows(Typed(observations, nameof(observations)), ObservationLength, nameof(observations));

        internal int CountActions(float[] actions) => WholeRows(actions, ActionLength, nameof(actions));

        internal Pinned Pin(Observations observations, int count, string name, bool optional = false)
        {
            if (optional && observations.Values == null) return default(Pinned);
            Require(Typed(observations, name), count, ObservationLength, name);
            return new Pinned(observations.Values);
        }

        internal static void Require(Array values, int count, int rowLength, string name)
        {
            if (values == null) throw new ArgumentNullException(name);
            if (values.Length < (long)count * rowLength) throw WrongLength(values, count, rowLength, name);
        }

        internal static void RequireExactly(Array values, int count, int rowLength, string name)
        {
            Require(values, count, rowLength, name);
            if (values.Length > (long)count * rowLength) throw WrongLength(values, count, rowLength, name);
        }

        internal static void RequireSlots(int[] slots, int count)
        {
            if (slots != null) Require(slots, count, 1, nameof(slots));
        }

        internal void RequireActions(int count, int[] slots, float[] actions)
        {
            RequireSlots(slots, count);
            Require(actions, count, ActionLength, nameof(actions));
        }

        internal static void RequireOutcomes(int count, int[] slots, float[] rewards, End[] ends)
        {
            RequireSlots(slots, count);
            Require(rewards, count, 1, nameof(rewards));
            Require(ends, count, 1, nameof(ends));
        }

        static ArgumentException WrongLength(Array values, int count, int rowLength, string name) =>
            new ArgumentException(
                $"{name} has {values.Length} values, but must have {(long)count * rowLength}: {count} x {rowLength}",
                name);

        static int WholeRows(Array values, int rowLength, string name)
        {
            if (values == null) throw new ArgumentNullException(name);
            if (values.Length % rowLength == 0) return values.Length / rowLength;
            throw new ArgumentException(
                $"{name} has {values.Length} values, but must have whole rows of {rowLength}", name);
        }

        internal Array Typed(Observations observations, string name)
        {
            if (observations.Values == null) throw new ArgumentNullException(name);
            if (observations.Values is byte[] == ObservesBytes) return observations.Values;
            throw new ArgumentException(
                $"{name} must be a {(ObservesBytes ? "byte" : "float")}[], as observation_type says", name);
        }
    }

    /// <summary>As `fixed`, but for any kind of array, and an empty one's address is not null.</summary>
    struct Pinned : IDisposable
    {
        GCHandle pin;

        public Pinned(Array values)
        {
            pin = GCHandle.Alloc(values, GCHandleType.Pinned);
        }

        public unsafe void* Start => pin.IsAllocated ? (void*)pin.AddrOfPinnedObject() : null;

        public void Dispose()
        {
            if (pin.IsAllocated) pin.Free();
        }
    }
}

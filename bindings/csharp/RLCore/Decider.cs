using System;
using RLCore.Interop;
using static RLCore.RLCoreException;

namespace RLCore
{
    /// <summary>Turns observations into actions: an agent, an actor or a policy.</summary>
    public interface IDecider
    {
        Rows Rows { get; }

        /// <summary>Acts for slots 0, 1 and so on: one for each row of observations.</summary>
        void Act(Observations observations, float[] actions);

        /// <summary>
        /// Acts for the first <paramref name="count"/> slots, or 0 to count - 1 for null. Arrays can be longer.
        /// </summary>
        void Act(int count, int[] slots, Observations observations, float[] actions);

        /// <summary>
        /// Abandons the episodes of the first <paramref name="count"/> slots, or 0 to count - 1 for null, and clears
        /// their memory.
        /// </summary>
        void Reset(int count, int[] slots);
    }

    /// <summary>What agents and policies have in common.</summary>
    public abstract unsafe class Decider<THandle> : Resource<THandle>, IDecider where THandle : Handle
    {
        internal Decider(THandle handle) : base(handle)
        {
            Measure();
        }

        /// <summary>A policy gets new ones when its setting `entities` changes.</summary>
        public Rows Rows { get; private set; }

        /// <summary>To compare runs or lockstep peers.</summary>
        public ulong WeightsHash
        {
            get
            {
                ulong hash;
                Check(NativeHash(&hash));
                return hash;
            }
        }

        /// <summary>Any text on what the spaces mean, which goes into copies and files.</summary>
        public string SpaceDescription
        {
            get { return Utf8.Decode(NativeDescription(), Handle); }
            set
            {
                fixed (byte* text = Utf8.Encode(value, nameof(value))) Check(NativeDescribe(text));
            }
        }

        public void Act(Observations observations, float[] actions) =>
            Act(Rows.Count(observations), null, observations, actions);

        public void Act(int count, int[] slots, Observations observations, float[] actions)
        {
            Rows.RequireActions(count, slots, actions);
            using (Pinned seen = Rows.Pin(observations, count, nameof(observations)))
            fixed (int* which = slots)
            fixed (float* chosen = actions)
                Check(NativeAct(count, which, seen.Start, chosen));
        }

        public void Reset(int count, int[] slots)
        {
            Rows.RequireSlots(slots, count);
            fixed (int* which = slots) Check(NativeReset(count, which));
        }

        /// <summary>Changes one of the settings that are marked changeable.</summary>
        public void Set(string key, string value)
        {
            fixed (byte* name = Utf8.Encode(key, nameof(key)), text = Utf8.Encode(value, nameof(value)))
                Check(NativeSet(name, text));
            if (string.Equals(key, "entities", StringComparison.OrdinalIgnoreCase)) Measure();
        }

        public void Set(string key, double value) => Set(key, Config.Text(value));

        /// <summary>A copy of the current settings.</summary>
        public abstract Config CopyConfig();

        void Measure()
        {
            int observationBytes, actionFloats;
            Check(NativeRowSizes(&observationBytes, &actionFloats));
            using (Config config = CopyConfig()) Rows = new Rows(observationBytes, actionFloats, config);
        }

        internal abstract int NativeRowSizes(int* observationBytes, int* actionFloats);
        internal abstract int NativeHash(ulong* hash);
        internal abstract int NativeAct(int count, int* slots, void* observations, float* actions);
        internal abstract int NativeReset(int count, int* slots);
        internal abstract int NativeSet(byte* key, byte* value);
        internal abstract byte* NativeDescription();
        internal abstract int NativeDescribe(byte* text);
    }
}

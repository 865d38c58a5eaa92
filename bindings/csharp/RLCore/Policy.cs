using System;
using RLCore.Interop;
using static RLCore.RLCoreException;

namespace RLCore
{
    /// <summary>
    /// A frozen copy of what an agent needs to act. It takes the best action, unless `sample` is set.
    /// </summary>
    public sealed unsafe class Policy : Decider<PolicyHandle>
    {
        internal Policy(IntPtr created) : base(new PolicyHandle(created)) { }

        /// <summary>The floats in a row of scores: one for each discrete option.</summary>
        public int ScoreLength
        {
            get
            {
                int length;
                Check(Native.rlcore_policy_score_size(Handle, &length));
                return length;
            }
        }

        /// <summary>Reads a policy file or a checkpoint.</summary>
        public static Policy Load(string path)
        {
            IntPtr created;
            fixed (byte* name = Utf8.Encode(path, nameof(path)))
                Check(Native.rlcore_policy_load(Library.DefaultContext, name, &created));
            return new Policy(created);
        }

        /// <summary>As Load, from memory, such as the bytes of Unity's TextAsset.</summary>
        public static Policy FromBytes(byte[] bytes)
        {
            IntPtr created;
            using (var file = new Pinned(bytes ?? throw new ArgumentNullException(nameof(bytes))))
                Check(Native.rlcore_policy_load_memory(Library.DefaultContext, file.Start, bytes.Length, &created));
            return new Policy(created);
        }

        /// <summary>Acts, and scores every discrete option: Q-values for DQN, otherwise probabilities.</summary>
        public void ActWithScores(int count, int[] slots, Observations observations, float[] actions, float[] scores)
        {
            Rows.RequireActions(count, slots, actions);
            Rows.Require(scores, count, ScoreLength, nameof(scores));
            using (Pinned seen = Rows.Pin(observations, count, nameof(observations)))
            fixed (int* which = slots)
            fixed (float* chosen = actions, scored = scores)
                Check(Native.rlcore_policy_act_with_scores(Handle, count, which, seen.Start, chosen, scored));
        }

        /// <summary>Plays whole episodes on fresh copies of an environment, and gives each one's return.</summary>
        public double[] Evaluate(Env env, int episodes, ulong seed = 0)
        {
            var returns = new double[Math.Max(episodes, 1)];
            fixed (double* start = returns)
                Check(Native.rlcore_policy_evaluate(Library.DefaultContext, Handle, HandleOf(env, nameof(env)),
                    episodes, seed, start));
            return returns;
        }

        /// <summary>Writes a policy file, atomically.</summary>
        public void Save(string path)
        {
            fixed (byte* name = Utf8.Encode(path, nameof(path))) Check(Native.rlcore_policy_save(Handle, name));
        }

        /// <summary>As Save, into memory.</summary>
        public byte[] ToBytes() => Library.SavedBytes(
            (bytes, capacity, size) => Native.rlcore_policy_save_memory(Handle, bytes, capacity, size));

        public override Config CopyConfig() => Config.CopyOf(Native.rlcore_policy_config(Handle), Handle);

        internal override int NativeRowSizes(int* bytes, int* floats) =>
            Native.rlcore_policy_row_sizes(Handle, bytes, floats);
        internal override int NativeHash(ulong* hash) => Native.rlcore_policy_weights_hash(Handle, hash);
        internal override int NativeReset(int count, int* slots) => Native.rlcore_policy_reset(Handle, count, slots);
        internal override int NativeSet(byte* key, byte* value) => Native.rlcore_policy_set(Handle, key, value);
        internal override byte* NativeDescription() => Native.rlcore_policy_space_description(Handle);
        internal override int NativeDescribe(byte* text) => Native.rlcore_policy_set_space_description(Handle, text);

        internal override int NativeAct(int count, int* slots, void* observations, float* actions) =>
            Native.rlcore_policy_act(Handle, count, slots, observations, actions);
    }
}

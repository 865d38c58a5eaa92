using System;
using RLCore.Interop;
using static RLCore.RLCoreException;

namespace RLCore
{
    /// <summary>A learning agent. You own the loop: Act, Observe and Learn, none of which makes garbage.</summary>
    public sealed unsafe class Agent : Actor
    {
        /// <param name="settings">Pairs such as "observation_shape=4 discrete_actions=2".</param>
        public Agent(string algorithm, string settings) : base(Create(algorithm, settings)) { }

        /// <param name="threads">How many share the work of Learn. Results do not depend on it.</param>
        /// <param name="device">"cpu", "cuda", or "auto", which is the CPU in this release.</param>
        public Agent(Config config, int threads = 1, string device = "cpu") : base(Create(config, threads, device)) { }

        Agent(AgentHandle handle) : base(handle) { }

        /// <summary>Where it computes: "cpu", or its GPU's name.</summary>
        public string Device => Utf8.Decode(Native.rlcore_agent_device(Handle));

        /// <summary>
        /// Reads a checkpoint. The slots are where they were: reset those whose episodes you cannot resume.
        /// </summary>
        public static Agent Load(string path, int threads = 1, string device = "cpu")
        {
            return new Agent(Create(threads, device, (context, created) =>
            {
                fixed (byte* name = Utf8.Encode(path, nameof(path)))
                    return Native.rlcore_agent_load(context, name, created);
            }));
        }

        /// <summary>As Load, from memory.</summary>
        public static Agent FromBytes(byte[] bytes, int threads = 1, string device = "cpu")
        {
            return new Agent(Create(threads, device, (context, created) =>
            {
                using (var file = new Pinned(bytes ?? throw new ArgumentNullException(nameof(bytes))))
                    return Native.rlcore_agent_load_memory(context, file.Start, bytes.Length, created);
            }));
        }

        /// <summary>Runs the updates that are due, up to either limit, and returns how many it finished.</summary>
        public int Learn(int maxUpdates = Library.NoLimit, int maxMicroseconds = Library.NoLimit)
        {
            int finished;
            Check(Native.rlcore_agent_learn(Handle, maxUpdates, maxMicroseconds, &finished));
            return finished;
        }

        /// <summary>Findings about why this agent may not be learning, a sentence each.</summary>
        public string[] Advice() => Utf8.List(index => Utf8.Decode(Native.rlcore_agent_advice(Handle, index)));

        /// <summary>Predicts the discounted return from each of <paramref name="count"/> observations.</summary>
        public void Values(int count, Observations observations, float[] values)
        {
            Rows.Require(values, count, 1, nameof(values));
            using (Pinned seen = Rows.Pin(observations, count, nameof(observations)))
            fixed (float* predicted = values)
                Check(Native.rlcore_agent_values(Handle, count, seen.Start, predicted));
        }

        /// <summary>
        /// An actor that plays for this agent on another thread. The agent is freed only after its actors.
        /// </summary>
        public Actor CreateActor()
        {
            IntPtr created;
            Check(Native.rlcore_agent_create_actor(Handle, &created));
            return new Actor(new AgentHandle(created, Handle));
        }

        /// <summary>A frozen copy of the current behaviour.</summary>
        public Policy CreatePolicy()
        {
            IntPtr created;
            Check(Native.rlcore_policy_create(Library.DefaultContext, Handle, &created));
            return new Policy(created);
        }

        /// <summary>A past self, with several Players. It samples, and its setting `rating` is its strength.</summary>
        /// <param name="index">From 0, the oldest, to the metric `pool_members` - 1.</param>
        public Policy CreatePolicyFromPool(int index)
        {
            IntPtr created;
            Check(Native.rlcore_policy_create_from_pool(Library.DefaultContext, Handle, index, &created));
            return new Policy(created);
        }

        /// <summary>Takes a policy's weights and normaliser, to train on from there.</summary>
        public void Adopt(Policy policy) =>
            Check(Native.rlcore_agent_adopt_policy(Handle, HandleOf(policy, nameof(policy))));

        /// <summary>Copies a recording's episodes into the demonstrations, which `demonstration_size` limits.</summary>
        public void AddRecording(Recording recording) =>
            Check(Native.rlcore_agent_add_recording(Handle, HandleOf(recording, nameof(recording))));

        /// <summary>
        /// Carries what <paramref name="source"/> has learned into this fresh agent, which can have other spaces or
        /// another algorithm. A null map keeps the order, new ones last.
        /// </summary>
        /// <param name="observationMap">
        /// The source's index, or -1, for each of this agent's inputs: the observation's values, then extra features.
        /// </param>
        /// <param name="actionMap">The same for the options of each choice in turn, then the continuous values.</param>
        public void Transfer(Agent source, int[] observationMap = null, int[] actionMap = null)
        {
            using (Config spaces = CopyConfig())
            {
                int inputs = Rows.Layout.Values + Rows.Layout.Features, outputs = Rows.ActionLength;
                foreach (int options in spaces.GetIntegers("discrete_actions")) outputs += options - 1;
                if (observationMap != null) Rows.RequireExactly(observationMap, inputs, 1, nameof(observationMap));
                if (actionMap != null) Rows.RequireExactly(actionMap, outputs, 1, nameof(actionMap));
            }
            fixed (int* seen = observationMap, done = actionMap)
                Check(Native.rlcore_agent_transfer(Handle, HandleOf(source, nameof(source)), seen, done));
        }

        /// <summary>
        /// Writes a checkpoint, atomically. With its replay buffer, the loaded agent goes on with the same bits.
        /// </summary>
        public void Save(string path, bool replay = true)
        {
            fixed (byte* name = Utf8.Encode(path, nameof(path)))
                Check(Native.rlcore_agent_save_with(Handle, Flags(replay), name));
        }

        /// <summary>As Save, into memory.</summary>
        public byte[] ToBytes(bool replay = true) => Library.SavedBytes(
            (bytes, capacity, size) => Native.rlcore_agent_save_memory(Handle, Flags(replay), bytes, capacity, size));

        /// <summary>Begins a checkpoint that is taken in slices, between which the agent can play and learn.</summary>
        public Snapshot CreateSnapshot(bool replay = true)
        {
            IntPtr created;
            Check(Native.rlcore_snapshot_create(Handle, Flags(replay), &created));
            return new Snapshot(new SnapshotHandle(created, Handle));
        }

        static int Flags(bool replay) => replay ? 0 : Native.RLCORE_SAVE_WITHOUT_REPLAY;

        delegate int Creator(ContextHandle context, IntPtr* created);

        static AgentHandle Create(string algorithm, string settings)
        {
            using (var config = new Config(algorithm, settings)) return Create(config, 1, "cpu");
        }

        static AgentHandle Create(Config config, int threads, string device) =>
            Create(threads, device, (context, created) =>
                Native.rlcore_agent_create(context, HandleOf(config, nameof(config)), created));

        static void Configure(ContextHandle context, string name, string text)
        {
            fixed (byte* key = Utf8.Encode(name, "key"), value = Utf8.Encode(text, name))
                Check(Native.rlcore_context_set(context, key, value));
        }

        static AgentHandle Create(int threads, string device, Creator create)
        {
            IntPtr created;
            Check(Native.rlcore_context_create(null, &created));
            // Once disposed of, the context lasts just as long as the agent whose parent it is.
            using (var context = new ContextHandle(created))
            {
                Configure(context, "threads", Config.Text(threads));
                Configure(context, "device", device);
                Check(create(context, &created));
                return new AgentHandle(created, context);
            }
        }
    }
}

using System;
using RLCore.Interop;
using static RLCore.RLCoreException;

namespace RLCore
{
    /// <summary>
    /// Demonstrated episodes, kept apart from any agent. One that has not ended counts as truncated.
    /// </summary>
    public sealed unsafe class Recording : Resource<RecordingHandle>, IPupil
    {
        /// <param name="spaces">The settings of an agent, a policy or another recording.</param>
        public Recording(Config spaces) : this(Create(spaces)) { }

        Recording(IntPtr created) : base(new RecordingHandle(created))
        {
            int observationBytes, actionFloats;
            Check(Native.rlcore_recording_row_sizes(Handle, &observationBytes, &actionFloats));
            using (Config config = CopyConfig()) Rows = new Rows(observationBytes, actionFloats, config);
        }

        public Rows Rows { get; }

        /// <summary>What the spaces mean. An agent or a recording that has another text refuses this one.</summary>
        public string SpaceDescription
        {
            get { return Utf8.Decode(Native.rlcore_recording_space_description(Handle), Handle); }
            set
            {
                fixed (byte* text = Utf8.Encode(value, nameof(value)))
                    Check(Native.rlcore_recording_set_space_description(Handle, text));
            }
        }

        public int EpisodeCount
        {
            get
            {
                int episodes;
                long steps;
                Check(Native.rlcore_recording_size(Handle, &episodes, &steps));
                return episodes;
            }
        }

        /// <summary>In all its episodes.</summary>
        public long StepCount
        {
            get
            {
                int episodes;
                long steps;
                Check(Native.rlcore_recording_size(Handle, &episodes, &steps));
                return steps;
            }
        }

        /// <summary>Reads a recording, which can then be added to.</summary>
        public static Recording Load(string path)
        {
            IntPtr created;
            fixed (byte* name = Utf8.Encode(path, nameof(path)))
                Check(Native.rlcore_recording_load(Library.DefaultContext, name, &created));
            return new Recording(created);
        }

        /// <summary>As Load, from memory, such as the bytes of Unity's TextAsset.</summary>
        public static Recording FromBytes(byte[] bytes)
        {
            IntPtr created;
            using (var file = new Pinned(bytes ?? throw new ArgumentNullException(nameof(bytes))))
                Check(Native.rlcore_recording_load_memory(Library.DefaultContext, file.Start, bytes.Length, &created));
            return new Recording(created);
        }

        public void Demonstrate(Observations observations, float[] actions) =>
            Demonstrate(Rows.Count(observations), null, observations, actions);

        public void Demonstrate(int count, int[] slots, Observations observations, float[] actions)
        {
            Rows.RequireActions(count, slots, actions);
            using (Pinned seen = Rows.Pin(observations, count, nameof(observations)))
            fixed (int* which = slots)
            fixed (float* taken = actions)
                Check(Native.rlcore_recording_demonstrate(Handle, count, which, seen.Start, taken));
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
                Check(Native.rlcore_recording_observe(Handle, count, which, earned, finals.Start, (byte*)ended));
        }

        /// <summary>
        /// Ends the episodes of the first <paramref name="count"/> slots, or 0 to count - 1 for null, at their latest
        /// observations.
        /// </summary>
        public void Reset(int count, int[] slots)
        {
            Rows.RequireSlots(slots, count);
            fixed (int* which = slots) Check(Native.rlcore_recording_reset(Handle, count, which));
        }

        /// <summary>Adds a whole episode, with a step for each reward. The arrays hold nothing else.</summary>
        /// <param name="observations">A row for each step, and a final one if it was truncated.</param>
        public void AddEpisode(Observations observations, float[] actions, float[] rewards, End end)
        {
            int steps = (rewards ?? throw new ArgumentNullException(nameof(rewards))).Length;
            int rows = Episode.ObservationRows(steps, end);
            Rows.RequireExactly(actions, steps, Rows.ActionLength, nameof(actions));
            Rows.RequireExactly(observations.Values, rows, Rows.ObservationLength, nameof(observations));
            using (Pinned seen = Rows.Pin(observations, rows, nameof(observations)))
            fixed (float* taken = actions, earned = rewards)
                Check(Native.rlcore_recording_add_episode(Handle, steps, seen.Start, taken, earned, (byte)end));
        }

        public Episode ReadEpisode(int index)
        {
            int steps;
            End end;
            Check(Native.rlcore_recording_episode_size(Handle, index, &steps, (byte*)&end));
            var episode = new Episode(Rows, steps, end);
            using (var seen = new Pinned(episode.Observations.Values))
            fixed (float* taken = episode.Actions, earned = episode.Rewards)
                Check(Native.rlcore_recording_read_episode(Handle, index, seen.Start, taken, earned));
            return episode;
        }

        /// <summary>Adds all the episodes of another recording with the same spaces.</summary>
        public void Append(Recording other) =>
            Check(Native.rlcore_recording_append(Handle, HandleOf(other, nameof(other))));

        /// <summary>Writes it, atomically.</summary>
        public void Save(string path)
        {
            fixed (byte* name = Utf8.Encode(path, nameof(path))) Check(Native.rlcore_recording_save(Handle, name));
        }

        /// <summary>As Save, into memory.</summary>
        public byte[] ToBytes() => Library.SavedBytes(
            (bytes, capacity, size) => Native.rlcore_recording_save_memory(Handle, bytes, capacity, size));

        /// <summary>A copy of its spaces.</summary>
        public Config CopyConfig() => Config.CopyOf(Native.rlcore_recording_config(Handle), Handle);

        static IntPtr Create(Config spaces)
        {
            IntPtr created;
            Check(Native.rlcore_recording_create(Library.DefaultContext, HandleOf(spaces, nameof(spaces)), &created));
            return created;
        }
    }
}

namespace RLCore
{
    /// <summary>A copy of one of a recording's episodes.</summary>
    public sealed class Episode
    {
        internal Episode(Rows rows, int steps, End end)
        {
            long length = (long)ObservationRows(steps, end) * rows.ObservationLength;
            if (rows.ObservesBytes) Observations = new byte[length];
            else Observations = new float[length];
            Actions = new float[(long)steps * rows.ActionLength];
            Rewards = new float[steps];
            End = end;
        }

        /// <summary>A row for each step, and a final one if it was truncated. Cast it to float[] or byte[].</summary>
        public Observations Observations { get; }

        public float[] Actions { get; }
        public float[] Rewards { get; }
        public End End { get; }

        internal static int ObservationRows(int steps, End end) => end == End.Truncated ? steps + 1 : steps;
    }
}

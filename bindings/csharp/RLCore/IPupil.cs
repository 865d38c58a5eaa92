namespace RLCore
{
    /// <summary>Is shown steps, and told what followed them: an agent, an actor or a recording.</summary>
    public interface IPupil
    {
        Rows Rows { get; }

        /// <summary>
        /// In place of Act: someone worth imitating took these actions in slots 0, 1 and so on, one for each row of
        /// observations. Observe follows as usual.
        /// </summary>
        void Demonstrate(Observations observations, float[] actions);

        /// <summary>
        /// Demonstrates in the first <paramref name="count"/> slots, or 0 to count - 1 for null. Arrays can be longer.
        /// </summary>
        void Demonstrate(int count, int[] slots, Observations observations, float[] actions);

        /// <summary>Reports what followed the actions of slots 0, 1 and so on: one for each reward.</summary>
        /// <param name="finalObservations">A row for each slot, read only where its episode was truncated.</param>
        void Observe(float[] rewards, End[] ends, Observations finalObservations = default(Observations));

        /// <summary>
        /// Reports on the first <paramref name="count"/> slots, or 0 to count - 1 for null. Arrays can be longer.
        /// </summary>
        void Observe(int count, int[] slots, float[] rewards, End[] ends,
                     Observations finalObservations = default(Observations));
    }
}

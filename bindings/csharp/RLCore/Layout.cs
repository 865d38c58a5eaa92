using System;
using System.Globalization;

namespace RLCore
{
    /// <summary>
    /// Writes the parts of observation rows into their places, in floats or bytes alike. It makes no garbage.
    /// </summary>
    public sealed class Layout
    {
        readonly Rows rows;
        readonly int[] rooms, entryLengths, listOffsets; // Offsets are in bytes.
        readonly int rowBytes, featuresOffset, maskOffset;

        internal Layout(Rows rows, int rowBytes, Config spaces)
        {
            this.rows = rows;
            this.rowBytes = rowBytes;
            int[] shape = spaces.GetIntegers("observation_shape");
            Values = Math.Min(shape.Length, 1);
            foreach (int size in shape) Values *= size;
            Features = (int)spaces.GetNumber("extra_features");
            featuresOffset = sizeof(float) * (rows.ObservesBytes ? (Values + 3) / 4 : Values);

            string[] sizes = spaces.Get("entities")
                .Split(new[] { ',', 'x', 'X' }, StringSplitOptions.RemoveEmptyEntries);
            rooms = new int[sizes.Length / 2];
            entryLengths = new int[Lists];
            listOffsets = new int[Lists];
            maskOffset = featuresOffset + sizeof(float) * Features;
            for (int list = 0; list < Lists; list++)
            {
                rooms[list] = int.Parse(sizes[2 * list], CultureInfo.InvariantCulture);
                entryLengths[list] = int.Parse(sizes[2 * list + 1], CultureInfo.InvariantCulture);
                listOffsets[list] = maskOffset;
                maskOffset += sizeof(float) * (1 + rooms[list] * entryLengths[list]);
            }
        }

        /// <summary>The lists in the setting `entities`.</summary>
        public int Lists => rooms.Length;

        internal int Values { get; }
        internal int Features { get; }

        /// <summary>The most entries of a list.</summary>
        public int Room(int list) => rooms[Within(list, Lists - 1, nameof(list))];

        /// <summary>The floats in one entry of a list.</summary>
        public int EntryLength(int list) => entryLengths[Within(list, Lists - 1, nameof(list))];

        /// <summary>Writes the values of `observation_shape` into row number <paramref name="row"/>.</summary>
        public void WriteObservation(Observations observations, int row, Observations values) =>
            Write(observations, row, 0, rows.Typed(values, nameof(values)), Values, nameof(values));

        public void WriteFeatures(Observations observations, int row, float[] features) =>
            Write(observations, row, featuresOffset, features, Features, nameof(features));

        /// <summary>Writes a list's count, and the first <paramref name="count"/> of the flat entries.</summary>
        public unsafe void WriteList(Observations observations, int row, int list, float[] entries, int count)
        {
            int floats = Within(count, Room(list), nameof(count)) * entryLengths[list];
            Rows.Require(entries, count, entryLengths[list], nameof(entries));
            int start = Start(observations, row) + listOffsets[list];
            Buffer.BlockCopy(entries, 0, observations.Values, start + sizeof(float), sizeof(float) * floats);
            using (var pinned = new Pinned(observations.Values)) *(float*)((byte*)pinned.Start + start) = count;
        }

        /// <param name="mask">For each option, 1 if it is allowed and 0 if not.</param>
        public void WriteMask(Observations observations, int row, float[] mask) =>
            Write(observations, row, maskOffset, mask, (rowBytes - maskOffset) / sizeof(float), nameof(mask));

        void Write(Observations observations, int row, int offset, Array part, int length, string name)
        {
            Rows.RequireExactly(part, 1, length, name);
            Buffer.BlockCopy(part, 0, observations.Values, Start(observations, row) + offset, Buffer.ByteLength(part));
        }

        int Start(Observations observations, int row)
        {
            int held = rows.Typed(observations, nameof(observations)).Length / rows.ObservationLength;
            return checked(Within(row, held - 1, nameof(row)) * rowBytes);
        }

        static int Within(int value, int most, string name)
        {
            if (value >= 0 && value <= most) return value;
            throw new ArgumentException($"{name} is {value}, but must be from 0 to {most}", name);
        }
    }
}

using System;
using RLCore.Interop;
using static RLCore.RLCoreException;

namespace RLCore
{
    /// <summary>Facts about the loaded library.</summary>
    public static unsafe class Library
    {
        /// <summary>No limit on a count or a time.</summary>
        public const int NoLimit = Native.RLCORE_NO_LIMIT;

        /// <summary>The NULL context of the C interface: the C heap and one thread.</summary>
        public static ContextHandle DefaultContext => new ContextHandle(IntPtr.Zero);

        public static string Version => Utf8.Decode(Native.rlcore_version());
        public static string[] Algorithms => Utf8.List(index => Utf8.Decode(Native.rlcore_algorithm_name(index)));
        public static string[] Envs => Utf8.List(index => Utf8.Decode(Native.rlcore_env_name(index)));

        internal delegate int Saver(byte* bytes, long capacity, long* size);

        internal static byte[] SavedBytes(Saver save)
        {
            long size;
            Check(save(null, 0, &size));
            var bytes = new byte[size];
            fixed (byte* start = bytes) Check(save(start, size, &size));
            return bytes;
        }
    }
}

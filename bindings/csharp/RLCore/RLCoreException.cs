using System;
using RLCore.Interop;

namespace RLCore
{
    /// <summary>The kind of a failure.</summary>
    public enum Status
    {
        Argument = Native.RLCORE_ERROR_ARGUMENT,
        Memory = Native.RLCORE_ERROR_MEMORY,
        Order = Native.RLCORE_ERROR_ORDER,
        Numeric = Native.RLCORE_ERROR_NUMERIC,
        System = Native.RLCORE_ERROR_SYSTEM,
        Format = Native.RLCORE_ERROR_FORMAT,
        Callback = Native.RLCORE_ERROR_CALLBACK,
    }

    /// <summary>A call that the library refused, with its reason. The object stays usable.</summary>
    public sealed class RLCoreException : Exception
    {
        RLCoreException(Status status, string message) : base(message)
        {
            Status = status;
        }

        public Status Status { get; }

        /// <summary>Throws unless a function of <see cref="Native"/> succeeded.</summary>
        public static unsafe void Check(int status)
        {
            if (status == Native.RLCORE_OK) return;
            throw new RLCoreException((Status)status, Utf8.Decode(Native.rlcore_last_error()));
        }
    }
}

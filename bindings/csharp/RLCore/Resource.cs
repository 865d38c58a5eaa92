using System;
using RLCore.Interop;

namespace RLCore
{
    /// <summary>
    /// An object of the library. Dispose frees it, or else the finalizer does. It is for one thread at a time.
    /// </summary>
    public abstract class Resource<THandle> : IDisposable where THandle : Handle
    {
        THandle handle;

        internal Resource(THandle handle)
        {
            this.handle = handle;
        }

        /// <summary>For the functions of <see cref="Native"/> that have no method here.</summary>
        public THandle Handle => handle ?? throw new ObjectDisposedException(GetType().Name);

        public void Dispose()
        {
            handle?.Dispose();
            handle = null;
        }

        internal static T HandleOf<T>(Resource<T> argument, string name) where T : Handle =>
            (argument ?? throw new ArgumentNullException(name)).Handle;
    }
}

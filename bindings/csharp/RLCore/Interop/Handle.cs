using System;
using System.Runtime.InteropServices;

namespace RLCore.Interop
{
    /// <summary>
    /// A pointer that is destroyed once: never during a call, and never before a handle whose parent it is.
    /// </summary>
    public abstract class Handle : SafeHandle
    {
        readonly Handle parent;
        readonly bool owned;

        /// <param name="parent">What has to outlive this handle, or null.</param>
        /// <param name="owned">False for a pointer that belongs to its parent.</param>
        protected Handle(IntPtr pointer, Handle parent, bool owned) : base(IntPtr.Zero, true)
        {
            bool held = false;
            if (pointer != IntPtr.Zero) parent?.DangerousAddRef(ref held);
            this.parent = parent;
            this.owned = owned;
            SetHandle(pointer);
        }

        public override bool IsInvalid => handle == IntPtr.Zero;

        protected abstract void Destroy();

        protected override bool ReleaseHandle()
        {
            if (owned) Destroy();
            parent?.DangerousRelease();
            return true;
        }
    }
}

using System;
using System.Collections.Generic;
using System.Text;

namespace RLCore.Interop
{
    /// <summary>
    /// The library's text. The marshaller's own conversion would use the system's code page on Windows.
    /// </summary>
    public static unsafe class Utf8
    {
        static readonly Encoding Strict = new UTF8Encoding(false, true);

        /// <summary>The bytes of <paramref name="text"/>, and a final zero.</summary>
        /// <param name="name">The argument's name, for the exception.</param>
        public static byte[] Encode(string text, string name)
        {
            if (text == null) throw new ArgumentNullException(name);
            if (text.IndexOf('\0') >= 0) throw new ArgumentException($"{name} must not hold a zero character", name);
            return Strict.GetBytes(text + "\0");
        }

        /// <summary>Copies text that ends in a zero. Null gives null.</summary>
        public static string Decode(byte* text)
        {
            if (text == null) return null;
            int length = 0;
            while (text[length] != 0) length++;
            return Encoding.UTF8.GetString(text, length);
        }

        /// <summary>For text that <paramref name="owner"/> holds, so that no finalizer frees it meanwhile.</summary>
        internal static string Decode(byte* text, Handle owner)
        {
            string copy = Decode(text);
            GC.KeepAlive(owner);
            return copy;
        }

        internal static string[] List(Func<int, string> nameAt)
        {
            var names = new List<string>();
            for (string name; (name = nameAt(names.Count)) != null;) names.Add(name);
            return names.ToArray();
        }
    }
}

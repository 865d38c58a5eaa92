using System;
using System.Globalization;
using RLCore.Interop;
using static RLCore.RLCoreException;

namespace RLCore
{
    /// <summary>An agent's or a policy's settings, by name.</summary>
    public sealed unsafe class Config : Resource<ConfigHandle>
    {
        /// <param name="settings">Pairs such as "observation_shape=4 discrete_actions=2".</param>
        public Config(string algorithm, string settings = "") : base(Create(algorithm))
        {
            fixed (byte* pairs = Utf8.Encode(settings, nameof(settings)))
                Check(Native.rlcore_config_set_many(Handle, pairs));
        }

        Config(ConfigHandle handle) : base(handle) { }

        /// <summary>For a policy's settings, the algorithm that trained it.</summary>
        public string Algorithm
        {
            get
            {
                string kind = Utf8.Decode(Native.rlcore_config_kind(Handle));
                return kind == "policy" ? Get("algorithm") : kind;
            }
        }

        public string[] Keys => Utf8.List(index => Utf8.Decode(Native.rlcore_config_key(Handle, index)));

        public string Get(string key)
        {
            byte* text = stackalloc byte[Native.RLCORE_TEXT_CAPACITY];
            fixed (byte* name = Utf8.Encode(key, nameof(key)))
                Check(Native.rlcore_config_get(Handle, name, text, Native.RLCORE_TEXT_CAPACITY));
            return Utf8.Decode(text);
        }

        public double GetNumber(string key)
        {
            double value;
            fixed (byte* name = Utf8.Encode(key, nameof(key)))
                Check(Native.rlcore_config_get_number(Handle, name, &value));
            return value;
        }

        public void Set(string key, string value)
        {
            fixed (byte* name = Utf8.Encode(key, nameof(key)), text = Utf8.Encode(value, nameof(value)))
                Check(Native.rlcore_config_set(Handle, name, text));
        }

        public void Set(string key, double value) => Set(key, Text(value));

        /// <summary>Sets all the values in the text of a settings file, or none.</summary>
        public void SetJson(string json)
        {
            fixed (byte* text = Utf8.Encode(json, nameof(json))) Check(Native.rlcore_config_set_json(Handle, text));
        }

        /// <summary>With a decimal point, whatever the player's language.</summary>
        internal static string Text(double value) => value.ToString("R", CultureInfo.InvariantCulture);

        internal int[] GetIntegers(string key) => Array.ConvertAll(
            Get(key).Split(new[] { ',' }, StringSplitOptions.RemoveEmptyEntries),
            item => int.Parse(item, CultureInfo.InvariantCulture));

        internal static Config CopyOf(IntPtr settings, Handle owner)
        {
            IntPtr copy;
            using (var borrowed = new ConfigHandle(settings, owner, owned: false))
                Check(Native.rlcore_config_copy(Library.DefaultContext, borrowed, &copy));
            return new Config(new ConfigHandle(copy));
        }

        static ConfigHandle Create(string algorithm)
        {
            IntPtr created;
            fixed (byte* name = Utf8.Encode(algorithm, nameof(algorithm)))
                Check(Native.rlcore_config_create(Library.DefaultContext, name, &created));
            return new ConfigHandle(created);
        }
    }
}

// RAII for rlcore in C++17: each handle is a std::unique_ptr, and each failure an exception. Copy it, and add a line to
// `destroy` for any other handle that you use.
#ifndef HANDLES_HPP
#define HANDLES_HPP

#include <rlcore/rlcore.h>

#include <memory>
#include <stdexcept>

namespace rl
{

struct error : std::runtime_error {
    explicit error(rlcore_status failure) : std::runtime_error(rlcore_last_error()), status(failure)
    {
    }
    rlcore_status status;
};

inline void check(rlcore_status status)
{
    if (status != RLCORE_OK) throw error(status);
}

struct destroy {
    void operator()(rlcore_context *context) const
    {
        rlcore_context_destroy(context);
    }
    void operator()(rlcore_config *config) const
    {
        rlcore_config_destroy(config);
    }
    void operator()(rlcore_agent *agent) const
    {
        rlcore_agent_destroy(agent);
    }
    void operator()(rlcore_policy *policy) const
    {
        rlcore_policy_destroy(policy);
    }
    void operator()(rlcore_env *env) const
    {
        rlcore_env_destroy(env);
    }
};

template <class T> using handle = std::unique_ptr<T, destroy>;

// Calls a function whose last parameter is its `out`, and owns the result.
template <class T, class Create, class... Arguments> handle<T> make(Create create, Arguments... arguments)
{
    T *created = nullptr;
    check(create(arguments..., &created));
    return handle<T>(created);
}

} // namespace rl

#endif

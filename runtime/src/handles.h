// The objects behind a library's handles. Looking one up is how a stale handle is told from a live one.
#ifndef CLPORT_HANDLES_H
#define CLPORT_HANDLES_H

#include <map>
#include <memory>
#include <mutex>

namespace clport
{

template <class Handle, class Object> class Handles
{
public:
    // It is never destroyed, since programs release handles in their static destructors.
    static Handles &all()
    {
        static auto &only = *new Handles;
        return only;
    }

    Handle add(Handle handle, std::shared_ptr<Object> object)
    {
        const std::lock_guard held(lock_);
        live_[handle] = std::move(object);
        return handle;
    }

    std::shared_ptr<Object> find(Handle handle)
    {
        const std::lock_guard held(lock_);
        const auto found = live_.find(handle);
        return found == live_.end() ? nullptr : found->second;
    }

    bool remove(Handle handle)
    {
        const std::lock_guard held(lock_);
        return live_.erase(handle) != 0;
    }

private:
    std::mutex lock_;
    std::map<Handle, std::shared_ptr<Object>> live_;
};

} // namespace clport

#endif

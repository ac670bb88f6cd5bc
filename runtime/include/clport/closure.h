// What stands in host code for a lambda that a kernel receives. A compiler may lay a closure out as it likes, so the
// captures are listed, and stored in that order as the kernel expects them.
//
//     [=] __device__(int i) { y[i] += a; }      clport::closure<clport::Site<0x5d1c03a7>>(y, a)
//
// A lambda that the host calls too keeps its body, as a function that takes the captures before its own parameters.
#ifndef CLPORT_CLOSURE_H
#define CLPORT_CLOSURE_H

#include <stddef.h>

extern "C++" {
namespace clport
{

// One place in the source, with the template arguments of the code around it. It is local to each source file, whose
// kernels are its own.
namespace
{
template <unsigned long long Place, class... Enclosing> struct Site;
}
template <auto> struct Value;
template <template <class...> class> struct Template;

template <class T> struct Stored {
    typedef T Type;
};
template <class T> struct Stored<T &> : Stored<T> {
};
template <class T> struct Stored<T &&> : Stored<T> {
};
template <class T> struct Stored<const T> : Stored<T> {
};
template <class T> struct Stored<T *__restrict__> : Stored<T *> {
};

// How the body of a lambda takes the capture of a variable of type T.
template <class T> using Captured = const typename Stored<T>::Type &;

// The members of a struct of these types, as bytes.
template <class... Types> struct Members {
    static constexpr size_t offset(size_t index)
    {
        const size_t sizes[] = {sizeof(Types)..., 0}, alignments[] = {alignof(Types)..., 1};
        size_t at = 0;
        for (size_t i = 0; i < index; i++)
            at = (at + sizes[i] + alignments[i + 1] - 1) / alignments[i + 1] * alignments[i + 1];
        return at;
    }

    explicit Members(const Types &...values) : bytes()
    {
        size_t index = 0;
        ((__builtin_memcpy(bytes + offset(index++), (const void *)__builtin_addressof(values), sizeof(Types))), ...);
        (void)index;
    }

    alignas(char) alignas(Types...) unsigned char bytes[sizeof...(Types) ? offset(sizeof...(Types)) : 1];
};

template <class Site, class Signature, class... Captures> struct Closure : Members<Captures...> {
    using Members<Captures...>::Members;
};

template <class Site, class Result, class... Parameters, class... Captures>
struct Closure<Site, Result(Parameters...), Captures...> : Members<Captures...> {
    using Members<Captures...>::Members;

    // The same for every object of this type, so that it takes no room in them.
    static inline Result (*body)(const Captures &..., Parameters...);

    Result operator()(Parameters... arguments) const { return call<0>(static_cast<Parameters &&>(arguments)...); }

private:
    // Gathers the captures from the last to the first.
    template <size_t Taken, class... Gathered> Result call(Gathered &&...gathered) const
    {
        if constexpr (Taken == sizeof...(Captures))
            return body(static_cast<Gathered &&>(gathered)...);
        else
            return call<Taken + 1>(capture<sizeof...(Captures) - 1 - Taken, 0, Captures...>(),
                                   static_cast<Gathered &&>(gathered)...);
    }

    template <size_t Wanted, size_t At, class First, class... Rest> const auto &capture() const
    {
        if constexpr (Wanted == At)
            return *__builtin_launder(reinterpret_cast<const First *>(this->bytes + this->offset(At)));
        else
            return capture<Wanted, At + 1, Rest...>();
    }
};

template <class Site, class... Captures> auto closure(const Captures &...captures)
{
    return Closure<Site, void, typename Stored<Captures>::Type...>(captures...);
}

template <class Site, class... Captures> struct Callable {
    template <class Result, class... Parameters>
    static auto make(Result (*body)(const Captures &..., Parameters...), const Captures &...captures)
    {
        typedef Closure<Site, Result(Parameters...), Captures...> Made;
        static const bool is_set = (Made::body = body, true);
        (void)is_set;
        return Made(captures...);
    }
};

template <class Site, class Body, class... Captures> auto callable_closure(Body body, const Captures &...captures)
{
    return Callable<Site, typename Stored<Captures>::Type...>::make(+body, captures...);
}

} // namespace clport
}

#endif

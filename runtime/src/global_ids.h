// Intel's CPU driver loads a vector at once only where it sees that neighbouring threads touch neighbouring memory. For
// CUDA's usual index it must see the global id, and know that this fits an int. So the index's last term is spelled
// through that id, and the compiler cancels the rest:
//
//     get_group_id(0) * get_local_size(0) + get_local_id(0)
//
//     get_group_id(0) * get_local_size(0) +
//         (__builtin_assume(get_global_id(0) < 0x80000000), get_global_id(0) - get_group_id(0) * get_local_size(0))
//
// The value is the same wherever it stands, so finding the other two terms nearby is enough. Respelling every local id
// would slow kernels that index local memory several times over, and so would a bound on the other axes.
#ifndef CLPORT_GLOBAL_IDS_H
#define CLPORT_GLOBAL_IDS_H

#include <string>

#include "lexemes.h"

namespace clport::runtime
{

// The most threads along x with which such a source may be launched.
constexpr size_t MOST_GLOBAL_IDS = 0x80000000;

inline std::string expression_with_global_ids(std::string text)
{
    for (const std::string axis : {"(2)", "(1)", "(0)"}) {
        const std::string local = "get_local_id" + axis, group = "get_group_id" + axis, size = "get_local_size" + axis;
        if (text.find(group) == text.npos || text.find(size) == text.npos)
            continue;
        const std::string bound = axis == "(0)" ? "__builtin_assume(get_global_id(0) < 0x80000000), " : "";
        for (size_t at = 0; at < text.size(); at += lexeme(&text[at]))
            if (text.compare(at, local.size(), local) == 0)
                text.replace(at, local.size(),
                             "(" + bound + "get_global_id" + axis + " - " + group + " * " + size + ")");
    }
    return text;
}

inline std::string with_global_ids(const char *source)
{
    std::string result;
    for (const char *end = source; *source; source = end) {
        do
            end += lexeme(end);
        while (*end && !std::strchr(";,{}", *end));
        result += expression_with_global_ids({source, end});
    }
    return result;
}

} // namespace clport::runtime

#endif

// Intel's CPU driver sees that neighbouring threads touch neighbouring memory if an index comes from get_global_id or
// from get_local_id, but not if it is CUDA's usual sum. So in that sum the last term is spelled through the global id,
// and the compiler cancels the rest:
//
//     get_group_id(0) * get_local_size(0) + (get_global_id(0) - get_group_id(0) * get_local_size(0))
//
// The value is the same wherever it stands, so looking for the other two terms nearby is enough. Doing it everywhere
// would slow kernels that index local memory several times over.
#ifndef CLPORT_GLOBAL_IDS_H
#define CLPORT_GLOBAL_IDS_H

#include <string>

#include "lexemes.h"

namespace clport::runtime
{

inline std::string expression_with_global_ids(std::string text)
{
    for (const std::string axis : {"(0)", "(1)", "(2)"}) {
        const std::string local = "get_local_id" + axis, group = "get_group_id" + axis, size = "get_local_size" + axis;
        if (text.find(group) == text.npos || text.find(size) == text.npos)
            continue;
        for (size_t at = 0; at < text.size(); at += lexeme(&text[at]))
            if (text.compare(at, local.size(), local) == 0)
                text.replace(at, local.size(), "(get_global_id" + axis + " - " + group + " * " + size + ")");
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

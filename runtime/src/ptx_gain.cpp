// Says whether constants can make a kernel faster. Reading a parameter costs nothing, so they help only where they
// decide a branch or a loop for all threads, or where the kernel divides by them.
#include <algorithm>
#include <set>

#include "ptx.h"

namespace clport::runtime::ptx
{

bool gains_from_constants(const Function &function, const std::string &kernel, const std::vector<size_t> &parameters)
{
    std::set<std::string> given = {"%ntid.x", "%ntid.y", "%ntid.z"};
    for (const size_t parameter : parameters)
        given.insert("[" + parameter_name(kernel, parameter) + "]");
    const auto is_given = [&](const Instruction &it) { return it.operands.size() == 2 && given.count(it.operands[1]); };

    // A register varies if it depends on anything else than literals and what is given. It is `touched` if it
    // depends on what is given.
    std::set<std::string> varying, touched;
    const auto varies = [&](const std::string &name) { return varying.count(name) || !function.writers.count(name); };
    for (size_t known = -1; known != varying.size() + touched.size();) {
        known = varying.size() + touched.size();
        for (const Instruction &it : function.code) {
            const std::vector<std::string> read = it.reads();
            const bool loads = it.is("ld") || it.is("atom") || it.is("shfl") || it.is("vote") || it.is("tex");
            for (const std::string &name : it.writes()) {
                if (!is_given(it) && (loads || std::any_of(read.begin(), read.end(), varies)))
                    varying.insert(name);
                if (is_given(it) || std::any_of(read.begin(), read.end(), [&](auto &it) { return touched.count(it); }))
                    touched.insert(name);
            }
        }
    }
    return std::any_of(function.code.begin(), function.code.end(), [&](const Instruction &it) {
        const bool divides = (it.is("div") || it.is("rem")) && it.opcode.find(".f") == it.opcode.npos;
        if (it.operands.size() < 3 || !(divides || it.is("setp")))
            return false;
        const std::string &name = it.operands[divides ? 2 : 0];
        return touched.count(name) && !varying.count(name);
    });
}

} // namespace clport::runtime::ptx

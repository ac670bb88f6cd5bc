// A cache on disk for compiled kernels and the results of self-tests. It never fails: any trouble is a miss.
#ifndef CLPORT_CACHE_H
#define CLPORT_CACHE_H

#include <string>

namespace clport::runtime
{

// In 16 hexadecimal digits.
std::string hash_of(const std::string &bytes);

// Returns what was stored under `key`, or an empty string.
std::string cache_load(const std::string &key);
void cache_store(const std::string &key, const std::string &value);

} // namespace clport::runtime

#endif

// An entry is a file named by its key's hash, and holds a checksum, the whole key and the value. So a collision or a
// damaged file is a miss. Entries appear by renaming, so no reader sees half of one. The values are code that will be
// run, so only files that nobody else could have written are read. A file's time is that of its last use, and the
// oldest go when the cache is full.
#include "cache.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <vector>

#include "support.h"

namespace clport::runtime
{
namespace
{

constexpr size_t HASH_DIGITS = 16;
constexpr char TEMPORARY[] = "writing-XXXXXX";
constexpr double DEFAULT_MEGABYTES = 512;

// Empty when there is to be no cache.
std::string directory()
{
    if (const char *chosen = std::getenv("CLPORT_CACHE_DIR"))
        return chosen;
    if (const char *xdg = std::getenv("XDG_CACHE_HOME"); xdg && *xdg == '/')
        return formatted("%s/clport/kernels", xdg);
    if (const char *home = std::getenv("HOME"); home && *home)
        return formatted("%s/.cache/clport/kernels", home);
    return {};
}

std::string read_private_file(const std::string &path)
{
    const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (file < 0)
        return {};
    std::string bytes;
    struct stat status;
    if (fstat(file, &status) == 0 && S_ISREG(status.st_mode) && status.st_uid == geteuid() &&
        !(status.st_mode & (S_IWGRP | S_IWOTH))) {
        bytes.resize(status.st_size);
        if (read(file, bytes.data(), bytes.size()) != status.st_size)
            bytes.clear();
        futimens(file, nullptr);
    }
    close(file);
    return bytes;
}

std::string entry_prefix(const std::string &key) { return formatted("%zu\n", key.size()) + key; }

double size_limit()
{
    const char *setting = std::getenv("CLPORT_CACHE_MB");
    const double megabytes = setting ? std::atof(setting) : 0;
    return (megabytes > 0 ? megabytes : DEFAULT_MEGABYTES) * MB;
}

// An entry, or what a killed process left of one. The folder may hold other things too.
bool is_ours(const char *name)
{
    const size_t length = std::strlen(name);
    return (length == HASH_DIGITS && std::strspn(name, "0123456789abcdef") == length) ||
           (length == std::strlen(TEMPORARY) && !std::strncmp(name, TEMPORARY, std::strcspn(TEMPORARY, "X")));
}

// Other processes may be doing the same, or reading what goes. At worst they build it again.
void evict(const std::string &folder)
{
    DIR *listing = opendir(folder.c_str());
    if (!listing)
        return;
    struct File {
        long long used;
        off_t bytes;
        std::string name;
    };
    std::vector<File> files;
    double excess = -size_limit();
    struct stat status;
    while (const dirent *entry = readdir(listing))
        if (is_ours(entry->d_name) && fstatat(dirfd(listing), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0 &&
            S_ISREG(status.st_mode) && status.st_uid == geteuid()) {
            files.push_back(
                {status.st_mtim.tv_sec * 1000000000LL + status.st_mtim.tv_nsec, status.st_size, entry->d_name});
            excess += status.st_size;
        }
    std::sort(files.begin(), files.end(), [](const File &a, const File &b) { return a.used < b.used; });
    for (size_t i = 0; i < files.size() && excess > 0; excess -= files[i++].bytes)
        unlinkat(dirfd(listing), files[i].name.c_str(), 0);
    closedir(listing);
}

} // namespace

// 64-bit FNV-1a.
std::string hash_of(const std::string &bytes)
{
    unsigned long long hash = 0xcbf29ce484222325;
    for (unsigned char byte : bytes)
        hash = (hash ^ byte) * 0x100000001b3;
    return formatted("%016llx", hash);
}

std::string cache_load(const std::string &key)
{
    const std::string folder = directory();
    if (folder.empty())
        return {};
    const std::string file = read_private_file(folder + "/" + hash_of(key)), prefix = entry_prefix(key);
    if (file.size() < HASH_DIGITS)
        return {};
    const std::string entry = file.substr(HASH_DIGITS);
    if (file.rfind(hash_of(entry), 0) != 0 || entry.rfind(prefix, 0) != 0)
        return {};
    return entry.substr(prefix.size());
}

void cache_store(const std::string &key, const std::string &value)
{
    std::string folder = directory();
    if (folder.empty())
        return;
    folder += '/';
    for (size_t slash = folder.find('/', 1); slash != std::string::npos; slash = folder.find('/', slash + 1))
        mkdir(folder.substr(0, slash).c_str(), 0700);

    std::string temporary = folder + TEMPORARY;
    const int file = mkstemp(temporary.data());
    if (file < 0)
        return;
    const std::string entry = entry_prefix(key) + value, bytes = hash_of(entry) + entry;
    const bool written = write(file, bytes.data(), bytes.size()) == static_cast<ssize_t>(bytes.size());
    if (close(file) != 0 || !written || std::rename(temporary.c_str(), (folder + hash_of(key)).c_str()) != 0)
        unlink(temporary.c_str());
    evict(folder);
}

} // namespace clport::runtime

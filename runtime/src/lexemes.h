// Steps through OpenCL C that has not been preprocessed.
#ifndef CLPORT_LEXEMES_H
#define CLPORT_LEXEMES_H

#include <cctype>
#include <cstring>

namespace clport::runtime
{

inline bool is_word(char c) { return std::isalnum(static_cast<unsigned char>(c)) || c == '_' || c == '$' || c & 0x80; }

// The length of the comment, literal, word or character that starts here.
inline size_t lexeme(const char *at)
{
    const char *end = at + 1;
    if (at[0] == '/' && at[1] == '/')
        return std::strcspn(at, "\n");
    if (at[0] == '/' && at[1] == '*')
        return (end = std::strstr(at + 2, "*/")) ? end + 2 - at : std::strlen(at);
    if (*at == '\\')
        return 1 + std::strspn(end, " \t\r") + (end[std::strspn(end, " \t\r")] == '\n');
    if (*at == '"' || *at == '\'') {
        for (; *end && *end != *at && *end != '\n'; end++)
            end += *end == '\\' && end[1];
        return end + (*end == *at) - at;
    }
    while (is_word(*at) && is_word(*end))
        end++;
    return end - at;
}

} // namespace clport::runtime

#endif

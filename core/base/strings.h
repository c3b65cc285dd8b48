#pragma once

#include <string>
#include <string_view>

namespace hem {

constexpr char to_lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c + 32) : c; }

/// Whether two texts differ only in the case of ASCII letters.
constexpr bool same_word(std::string_view a, std::string_view b) {
  if (a.size() != b.size()) return false;
  for (std::size_t i = 0; i < a.size(); ++i)
    if (to_lower(a[i]) != to_lower(b[i])) return false;
  return true;
}

/// Text from a file with its control characters replaced, so that it can neither break a line nor
/// steer a terminal.
inline std::string printable(std::string_view text) {
  std::string safe(text);
  for (char& c : safe)
    if (static_cast<unsigned char>(c) < ' ' || c == '\x7f') c = c == '\t' ? ' ' : '?';
  for (std::size_t i = 1; i < safe.size(); ++i)  // the second set, U+0080 to U+009F, as UTF-8
    if (safe[i - 1] == '\xC2' && (static_cast<unsigned char>(safe[i]) & 0xE0) == 0x80)
      safe[i - 1] = safe[i] = '?';
  return safe;
}

}  // namespace hem

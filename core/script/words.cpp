#include "hem/core/script/words.h"

#include <fmt/format.h>

#include "hem/core/base/strings.h"
#include "hem/core/mesh/mesh.h"

namespace hem::edit {
namespace {

[[noreturn]] void refuse_word(std::string_view word, std::string_view expected) {
  throw Refusal(word.empty()
                    ? fmt::format("{} is missing", expected)
                    : fmt::format("'{}' is not {}", printable(word.substr(0, 40)), expected));
}

Index index_from(std::string_view digits, std::string_view word) {
  Index value = 0;
  const auto [stop, status] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
  if (status != std::errc() || stop != digits.data() + digits.size() || value == none)
    refuse_word(word, "an index");
  return value;
}

/// Whether a number's comma may part thousands as well as decimals, as in 1,250.
bool is_ambiguous(std::string_view number) {
  const std::size_t comma = number.find(',');
  const std::size_t first = number.find_first_not_of("+-");
  return comma != std::string_view::npos && comma + 4 == number.size() && comma > first &&
         comma - first <= 3 && number[first] != '0' &&
         number.find_first_not_of("0123456789", comma + 1) == std::string_view::npos;
}

}  // namespace

bool same_name(std::string_view a, std::string_view b) {
  const auto plain = [](char c) { return c == '_' ? '-' : to_lower(c); };
  return std::ranges::equal(a, b, {}, plain, plain);
}

std::string plain_line(std::string_view text) {
  constexpr std::string_view no_break_space = "\xC2\xA0";
  std::string line = printable(text);
  for (std::size_t at = 0; (at = line.find(no_break_space, at)) != std::string::npos;)
    line.replace(at, no_break_space.size(), 1, ' ');
  return line;
}

bool Words::take(std::string_view word, std::string_view or_word) {
  Scanner ahead = in_;
  const std::string_view given = ahead.word();
  if (given.empty() || !(same_name(given, word) || same_name(given, or_word))) return false;
  in_ = ahead;
  return true;
}

double Words::number() {
  const std::string_view word = next();
  double value = 0;
  try {
    value = Scanner(word).number();
  } catch (const Error&) {  // its message names a line, which is not ours
    refuse_word(word, "a number");
  }
  if (!std::isfinite(value)) refuse_word(word, "a number");
  if (is_ambiguous(word))
    throw Refusal(
        fmt::format("'{}' has two readings; leave the comma out, or make it a point", word));
  return value;
}

Index Words::index() {
  const std::string_view word = next();
  return index_from(word, word);
}

std::pair<Index, Index> Words::range() {
  const std::string_view word = next();
  const std::size_t dash = word.find('-');
  const Index first = index_from(word.substr(0, dash), word);
  const Index last =
      dash == std::string_view::npos ? first : index_from(word.substr(dash + 1), word);
  if (last < first) refuse_word(word, "a rising range");
  return {first, last};
}

DefectKind Words::defect_kind() {
  for (const DefectKind kind : defect_kinds)
    if (take(name(kind))) return kind;
  refuse_word(next(), "a kind of defect, such as t_junction");
}

void Words::require_end() {
  if (!empty())
    throw Refusal(fmt::format("'{}' is one word too many", printable(next().substr(0, 40))));
}

}  // namespace hem::edit

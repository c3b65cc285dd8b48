#pragma once

// What the readers and writers of text formats share.

#include <charconv>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "hem/core/base/strings.h"
#include "hem/core/geometry/vec.h"

namespace hem {

/// A file's text without byte-order mark or padding. UTF-16 is converted to UTF-8, in `storage`.
std::string_view decode_text(std::string_view bytes, std::string& storage);

/// With its ASCII letters in lower case.
std::string lower_case(std::string_view text);

/// Cuts text into pieces of whole lines to parse in parallel, each ending on a line that
/// `may_end_with` accepts.
std::vector<std::string_view> split_for_threads(
    std::string_view text, const std::function<bool(std::string_view)>& may_end_with);

/// Reads words and numbers line by line. Lines end in LF, CRLF or CR; a backslash at the end
/// continues one, and `#` starts a comment. Failures throw Error with the line's number.
class Scanner {
 public:
  explicit Scanner(std::string_view text) : Scanner(text, text) {}

  /// Reads only `piece`, but counts lines from the start of `text`.
  Scanner(std::string_view text, std::string_view piece)
      : start_(text.data()), at_(piece.data()), end_(piece.data() + piece.size()) {}

  /// Skips blanks, and says whether the line has another word.
  bool has_word() {
    if (at_ != end_ && *at_ == ' ') ++at_;
    if (at_ == end_ || *at_ == '\n') return false;
    return (*at_ > '#' && *at_ != '\\') || skip_blanks();
  }

  /// Moves to the next word, on whichever line. False at the end of the text.
  bool seek_word() {
    while (!has_word()) {
      if (at_ == end_) return false;
      skip_line();
    }
    return true;
  }

  void skip_line() {
    while (at_ != end_ && *at_ != '\n' && *at_ != '\r') ++at_;
    if (at_ != end_ && *at_++ == '\r') take('\n');
  }

  /// The next word of the line; empty if it has none.
  std::string_view word() {
    if (!has_word()) return {};
    const char* first = at_;
    while (!at_word_end()) ++at_;
    return {first, at_};
  }

  /// What is left of the line, `#` and all, without the blanks around it.
  std::string_view rest_of_line();

  /// Takes `c` if it comes next.
  bool take(char c) {
    if (at_ == end_ || *at_ != c) return false;
    ++at_;
    return true;
  }

  bool at_word_end() const { return at_ == end_ || static_cast<unsigned char>(*at_) <= ' '; }

  /// Accepts a decimal comma, a Fortran exponent, and the ways that NaN and infinity get printed.
  double number() {
    if (!has_word()) fail("a number is missing");
    double value = 0;
    const auto [stop, status] = std::from_chars(at_, end_, value);
    if (status != std::errc() || (stop != end_ && *stop > ' ')) return unusual_number();
    at_ = stop;
    return value;
  }

  /// Reads digits right here, and leaves what follows them.
  std::int64_t digits() {
    take('+');
    std::int64_t value = 0;
    const auto [stop, status] = std::from_chars(at_, end_, value);
    if (status != std::errc()) fail_at_word("a whole number");
    at_ = stop;
    return value;
  }

  std::int64_t integer() {
    if (!has_word()) fail("a number is missing");
    const std::int64_t value = digits();
    if (!at_word_end() && *at_ != '#') fail_at_word("a whole number");
    return value;
  }

  /// The text that has not been read.
  std::string_view remaining() const { return {at_, end_}; }
  void advance(std::size_t bytes) { at_ += bytes; }

  [[noreturn]] void fail(std::string_view cause) const;

  /// Fails because the word here is not `expected`.
  [[noreturn]] void fail_at_word(std::string_view expected) const;

 private:
  bool skip_blanks();
  double unusual_number();

  const char* start_;
  const char* at_;
  const char* end_;
};

inline Vec3 read_point(Scanner& in) {
  Vec3 point;
  for (double& coordinate : point) coordinate = in.number();
  return point;
}

/// Appends `before` and the shortest text that reads back as exactly `value`.
template <class Number>
void append_number(std::string& out, char before, Number value) {
  char text[32] = {before};  // NOLINT(modernize-avoid-c-arrays): to_chars takes pointers
  const char* end = std::to_chars(text + 1, std::end(text), value).ptr;
  out.append(text, static_cast<std::size_t>(end - text));
}

/// Appends each number after a space.
template <class Numbers>
void append_numbers(std::string& out, const Numbers& numbers) {
  for (const auto number : numbers) append_number(out, ' ', number);
}

}  // namespace hem

#include "hem/core/io/text.h"

#include <fmt/core.h>
#include <iconv.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "hem/core/base/error.h"

namespace hem {
namespace {

constexpr std::string_view utf8_mark = "\xEF\xBB\xBF";
constexpr std::string_view blanks = " \t\f\v";

std::string from_utf16(std::string_view bytes) {
  std::string text(bytes.size() * 2, '\0');
  char* in = const_cast<char*>(bytes.data());
  char* out = text.data();
  std::size_t in_left = bytes.size();
  std::size_t out_left = text.size();
  iconv_t converter = iconv_open("UTF-8", "UTF-16");
  iconv(converter, &in, &in_left, &out, &out_left);
  iconv_close(converter);
  if (in_left > 0) throw Error(fmt::format("offset {}: not valid UTF-16", bytes.size() - in_left));
  text.resize(text.size() - out_left);
  return text;
}

}  // namespace

std::string_view decode_text(std::string_view bytes, std::string& storage) {
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF"))
    bytes = storage = from_utf16(bytes);
  while (bytes.starts_with(utf8_mark)) bytes.remove_prefix(utf8_mark.size());
  while (bytes.ends_with('\0') || bytes.ends_with('\x1A')) bytes.remove_suffix(1);
  return bytes;
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  std::ranges::transform(lower, lower.begin(), to_lower);
  return lower;
}

std::vector<std::string_view> split_for_threads(
    std::string_view text, const std::function<bool(std::string_view)>& may_end_with) {
  constexpr std::size_t piece_size = std::size_t{1} << 19;
  std::vector<std::string_view> pieces;
  while (!text.empty()) {
    std::size_t end = text.find('\n', piece_size);
    while (end != std::string_view::npos) {
      const std::size_t begin = end + 1;
      end = text.find('\n', begin);
      if (may_end_with(text.substr(begin, end - begin))) break;
    }
    pieces.push_back(text.substr(0, end == std::string_view::npos ? end : end + 1));
    text.remove_prefix(pieces.back().size());
  }
  return pieces;
}

bool Scanner::skip_blanks() {
  while (at_ != end_) {
    if (blanks.contains(*at_)) {
      ++at_;
    } else if (remaining().starts_with(utf8_mark)) {  // left by joining files
      at_ += utf8_mark.size();
    } else if (*at_ == '\\') {
      const std::size_t after = remaining().find_first_not_of(blanks, 1);
      if (after != std::string_view::npos && at_[after] != '\n' && at_[after] != '\r') return true;
      skip_line();
    } else if (static_cast<unsigned char>(*at_) < ' ' && *at_ != '\n' && *at_ != '\r') {
      fail("binary data where text should be");
    } else {
      return *at_ != '\n' && *at_ != '\r' && *at_ != '#';
    }
  }
  return false;
}

std::string_view Scanner::rest_of_line() {
  const char* first = at_;
  while (at_ != end_ && *at_ != '\n' && *at_ != '\r') ++at_;
  std::string_view rest(first, at_);
  rest.remove_prefix(std::min(rest.find_first_not_of(blanks), rest.size()));
  return rest.substr(0, rest.find_last_not_of(blanks) + 1);
}

double Scanner::unusual_number() {
  const char* first = at_;
  std::string text(word());
  const double sign = text.starts_with('-') ? -1 : 1;
  if (const std::size_t mark = text.find("1.#"); mark <= 1 && text.size() > mark + 5) {  // old MSVC
    const std::string_view kind = std::string_view(text).substr(mark + 3, 3);
    if (kind == "INF") return sign * std::numeric_limits<double>::infinity();
    if (kind == "IND" || kind == "QNA" || kind == "SNA") return std::nan("");
  }
  text.resize(std::min(text.find_first_of("#\\"), text.size()));
  at_ = first + text.size();
  if (text.starts_with('+')) text.erase(0, 1);
  std::ranges::replace(text, ',', '.');
  std::ranges::replace_if(text, [](char c) { return to_lower(c) == 'd'; }, 'e');
  double value = 0;
  const auto [stop, status] = std::from_chars(text.data(), text.data() + text.size(), value);
  const bool ends_in_comma = at_ != first && at_[-1] == ',';
  if (status == std::errc::invalid_argument || stop != text.data() + text.size() || ends_in_comma) {
    at_ = first;
    fail_at_word("a number");
  }
  if (status == std::errc()) return value;
  const bool is_tiny = text.find('-', 1) != std::string::npos;
  return sign * (is_tiny ? 0 : std::numeric_limits<double>::infinity());
}

void Scanner::fail(std::string_view cause) const {
  std::size_t line = 1;
  for (const char* c = start_; c != at_; ++c)
    if (*c == '\n' || (*c == '\r' && (c + 1 == end_ || c[1] != '\n'))) ++line;
  throw Error(fmt::format("line {}: {}", line, cause));
}

void Scanner::fail_at_word(std::string_view expected) const {
  const auto in_word = [](char c) { return static_cast<unsigned char>(c) > ' '; };
  const char* first = at_;
  const char* last = at_;
  while (first != start_ && in_word(first[-1]) && at_ - first < 20) --first;
  while (last != end_ && in_word(*last) && last - at_ < 30) ++last;
  fail(fmt::format("expected {}, but found '{}'", expected, printable({first, last})));
}

}  // namespace hem

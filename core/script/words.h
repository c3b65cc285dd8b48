#pragma once

#include <optional>
#include <string>

#include "hem/core/detect/defect.h"
#include "hem/core/io/text.h"

namespace hem::edit {

/// Whether two names differ only in letter case, and in hyphens for underscores.
bool same_name(std::string_view a, std::string_view b);

/// Printable, and with plain spaces for the no-break ones that text pasted from a page has.
std::string plain_line(std::string_view text);

/// The words of one command. What is not as expected throws Refusal.
class Words {
 public:
  explicit Words(std::string_view line) : in_(line) {}

  bool empty() { return !in_.has_word(); }
  std::string_view next() { return in_.word(); }
  /// Takes the next word if it is one of these.
  bool take(std::string_view word, std::string_view or_word = {});
  /// All that is left, as one text.
  std::string_view rest() { return in_.rest_of_line(); }

  double number();
  Index index();
  /// An index, unless no word is left.
  std::optional<Index> index_if_any() { return empty() ? std::nullopt : std::optional(index()); }
  /// An index, or a range such as 3-7, as its first and last.
  std::pair<Index, Index> range();
  DefectKind defect_kind();
  void require_end();

 private:
  Scanner in_;
};

}  // namespace hem::edit

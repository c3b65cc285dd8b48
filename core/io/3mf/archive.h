#pragma once

#include <list>
#include <memory>
#include <optional>
#include <string>
#include <vector>

struct zip;
struct zip_source;

namespace hem::three_mf {

/// A zip archive in memory. Names may start with a slash, and their letter case does not count.
class Archive {
 public:
  /// Empty `bytes` make a new one. Throws Error if they are no zip, or unpack to more than a model
  /// can.
  explicit Archive(std::string_view bytes);

  std::vector<std::string> names() const;

  /// Throws Error if the entry is damaged.
  std::optional<std::string> read(std::string_view name) const;

  /// Adds or replaces an entry.
  void write(std::string_view name, std::string bytes);

  /// The archive as it is now. Entries that were not written are copied as they are.
  std::string pack() &&;

 private:
  std::unique_ptr<zip_source, void (*)(zip_source*)> source_;
  std::unique_ptr<zip, void (*)(zip*)> zip_;
  std::list<std::string> written_;
};

}  // namespace hem::three_mf

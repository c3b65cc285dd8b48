#include "hem/core/io/3mf/archive.h"

#include <fmt/format.h>
#include <zip.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <ctime>

#include "hem/core/base/error.h"
#include "hem/core/base/strings.h"

namespace hem::three_mf {
namespace {

// Meshes pack to a tenth or so, and a bomb to a thousandth.
constexpr double best_ratio = 200;
constexpr double best_possible_ratio = 1032;  // of deflate
constexpr double always_allowed = 0x1p28;
constexpr double most_unpacked = 0x1p34;

/// Each higher level takes much longer, for a few percent.
constexpr zip_uint32_t compression_level = 2;

std::string entry_name(std::string_view name) {
  return std::string(name.substr(name.starts_with('/') ? 1 : 0));
}

/// When it appends to an archive, libzip 1.7 frees the buffer even if that is not its own.
zip_source_t* owning_source(std::string_view bytes) {
  void* const copy = bytes.empty() ? nullptr : std::malloc(bytes.size());
  if (copy != nullptr) std::memcpy(copy, bytes.data(), bytes.size());
  zip_source_t* const source = zip_source_buffer_create(copy, bytes.size(), 1, nullptr);
  if (source == nullptr) throw std::bad_alloc();
  return source;
}

zip_int64_t locate(zip* archive, std::string_view name) {
  return zip_name_locate(archive, entry_name(name).c_str(), ZIP_FL_NOCASE);
}

zip_uint64_t unpacked_size(zip* archive, zip_int64_t index) {
  zip_stat_t entry{};
  zip_stat_index(archive, static_cast<zip_uint64_t>(index), 0, &entry);
  return entry.size;
}

/// The same model must give the same bytes whenever and wherever it is saved.
std::time_t fixed_local_time() {
  std::tm noon{};
  noon.tm_year = 100;
  noon.tm_mday = 1;
  noon.tm_hour = 12;
  noon.tm_isdst = -1;
  return std::mktime(&noon);
}

}  // namespace

Archive::Archive(std::string_view bytes)
    : source_(owning_source(bytes), zip_source_free), zip_(nullptr, zip_discard) {
  zip_error_t failure;
  zip_error_init(&failure);
  zip_.reset(zip_open_from_source(source_.get(), bytes.empty() ? ZIP_TRUNCATE : 0, &failure));
  const std::string cause = zip_error_strerror(&failure);
  zip_error_fini(&failure);
  if (!zip_) throw Error("not a whole 3MF, which is a zip archive: " + cause);
  zip_source_keep(source_.get());  // the archive has taken the first reference

  double total = 0;
  for (zip_int64_t i = 0; i < zip_get_num_entries(zip_.get(), 0); ++i)
    total += static_cast<double>(unpacked_size(zip_.get(), i));
  const double limit =
      std::clamp(best_ratio * static_cast<double>(bytes.size()), always_allowed, most_unpacked);
  if (total > limit)
    throw Error(
        fmt::format("it unpacks to {:.0f} MiB, and the limit for a file of its size is {:.0f}",
                    total / 0x1p20, limit / 0x1p20));
  if (total > best_possible_ratio * static_cast<double>(bytes.size()))
    throw Error("it is damaged: it is too short for the sizes that it states");
}

std::vector<std::string> Archive::names() const {
  std::vector<std::string> names;
  for (zip_int64_t i = 0; i < zip_get_num_entries(zip_.get(), 0); ++i)
    if (const char* name = zip_get_name(zip_.get(), static_cast<zip_uint64_t>(i), 0))
      names.emplace_back(name);
  return names;
}

std::optional<std::string> Archive::read(std::string_view name) const {
  const zip_int64_t index = locate(zip_.get(), name);
  if (index < 0) return std::nullopt;
  const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file(
      zip_fopen_index(zip_.get(), static_cast<zip_uint64_t>(index), 0), zip_fclose);
  if (!file) throw Error(fmt::format("{}: {}", printable(name), zip_strerror(zip_.get())));
  std::string bytes(unpacked_size(zip_.get(), index), '\0');
  char beyond = 0;  // asking for it makes libzip test the checksum
  if (zip_fread(file.get(), bytes.data(), bytes.size()) != std::ssize(bytes) ||
      zip_fread(file.get(), &beyond, 1) != 0)
    throw Error(fmt::format("{} is damaged", printable(name)));
  return bytes;
}

void Archive::write(std::string_view name, std::string bytes) {
  const std::string& kept = written_.emplace_back(std::move(bytes));
  const zip_int64_t old = locate(zip_.get(), name);
  const std::string spelled =
      old < 0 ? entry_name(name) : zip_get_name(zip_.get(), static_cast<zip_uint64_t>(old), 0);
  // libzip ignores the level for an entry that it replaces, and takes the slowest.
  if (old >= 0) zip_delete(zip_.get(), static_cast<zip_uint64_t>(old));
  zip_source_t* const data = zip_source_buffer(zip_.get(), kept.data(), kept.size(), 0);
  const zip_int64_t index = zip_file_add(zip_.get(), spelled.c_str(), data, 0);
  if (index < 0) {
    zip_source_free(data);
    throw Error(fmt::format("cannot pack {}: {}", printable(name), zip_strerror(zip_.get())));
  }
  zip_set_file_compression(zip_.get(), static_cast<zip_uint64_t>(index), ZIP_CM_DEFLATE,
                           compression_level);
  zip_file_set_mtime(zip_.get(), static_cast<zip_uint64_t>(index), fixed_local_time(), 0);
}

std::string Archive::pack() && {
  zip* const archive = zip_.release();
  if (zip_close(archive) != 0) {
    zip_.reset(archive);
    throw Error(fmt::format("cannot pack the 3MF: {}", zip_strerror(archive)));
  }
  zip_stat_t whole{};
  zip_source_stat(source_.get(), &whole);
  std::string bytes(whole.size, '\0');
  if (zip_source_open(source_.get()) != 0 ||
      zip_source_read(source_.get(), bytes.data(), bytes.size()) != std::ssize(bytes))
    throw Error("cannot pack the 3MF");
  return bytes;
}

}  // namespace hem::three_mf

#include "hem/core/io/ply_tables.h"

#include <fmt/core.h>

#include <bit>
#include <cstring>
#include <utility>

#include "hem/core/base/error.h"
#include "hem/core/base/parallel.h"
#include "hem/core/io/text.h"

namespace hem::ply {
namespace {

constexpr std::array<std::array<std::string_view, 2>, 8> type_names{{{"char", "int8"},
                                                                     {"uchar", "uint8"},
                                                                     {"short", "int16"},
                                                                     {"ushort", "uint16"},
                                                                     {"int", "int32"},
                                                                     {"uint", "uint32"},
                                                                     {"float", "float32"},
                                                                     {"double", "float64"}}};

Scalar read_type(Scanner& in) {
  const std::string_view word = in.word();
  for (std::size_t i = 0; i < type_names.size(); ++i)
    if (same_word(word, type_names[i][0]) || same_word(word, type_names[i][1]))
      return static_cast<Scalar>(i);
  in.fail_at_word("a type such as int or float");
}

Column read_property(Scanner& in) {
  Column column;
  column.is_list = same_word(Scanner(in).word(), "list");
  if (column.is_list) {
    in.word();
    column.count_type = read_type(in);
  }
  column.type = read_type(in);
  column.name = in.word();
  if (column.name.empty()) in.fail("a property has no name");
  return column;
}

/// Reads up to the end of the `end_header` word. Returns whether the data is big-endian.
bool read_header(Scanner& in, File& file) {
  if (!in.seek_word() || !same_word(in.word(), "ply")) in.fail("a PLY file starts with 'ply'");
  std::string_view format;
  for (in.skip_line(); in.seek_word(); in.skip_line()) {
    const std::string_view keyword = in.word();
    if (same_word(keyword, "end_header")) {
      file.is_text = same_word(format, "ascii");
      const bool is_big = same_word(format, "binary_big_endian");
      if (!file.is_text && !is_big && !same_word(format, "binary_little_endian"))
        in.fail("the header names no known format");
      return is_big;
    }
    if (same_word(keyword, "format")) {
      format = in.word();
    } else if (same_word(keyword, "element")) {
      const std::string_view name = in.word();
      const std::int64_t rows = in.integer();
      if (rows < 0 || rows > std::min<std::int64_t>(std::ssize(in.remaining()), none / 2))
        in.fail(fmt::format("the file is too short for {} of '{}'", rows, printable(name)));
      file.tables.push_back({std::string(name), static_cast<Index>(rows)});
    } else if (same_word(keyword, "property")) {
      if (file.tables.empty()) in.fail("a property comes before any element");
      file.tables.back().columns.push_back(read_property(in));
    } else if (same_word(keyword, "comment") && same_word(in.word(), "TextureFile")) {
      file.texture_files.emplace_back(in.rest_of_line());
    } else if (!keyword.starts_with("comment") && keyword.contains("\xC2\xA0")) {
      in.fail("a no-break space stands where a space should be");
    }
  }
  in.fail("the header has no end_header");
}

void mark_vertex_indices(File& file) {
  const auto vertices =
      std::ranges::find_if(file.tables, [](const Table& t) { return same_word(t.name, "vertex"); });
  for (Table& table : file.tables)
    for (Column& column : table.columns) {
      const auto is = [&](std::string_view name) { return same_word(column.name, name); };
      if (column.is_list ? !is("vertex_indices") && !is("vertex_index")
                         : !is("vertex1") && !is("vertex2"))
        continue;
      column.lowest = same_word(table.name, "tristrips") ? -1 : 0;
      column.vertices = vertices == file.tables.end() ? 0 : vertices->rows;
    }
}

std::string no_such_vertex(const Column& column, double value) {
  return fmt::format("there is no vertex {}: the file has {}", value, column.vertices);
}

std::string cut_short(const Table& table, Index row) {
  return fmt::format("the file is cut short: it ends after {} of {} '{}' records", row, table.rows,
                     printable(table.name));
}

void read_text_table(Scanner& in, Table& table) {
  for (Column& column : table.columns)
    if (column.is_list) column.starts.push_back(0);
  for (Index row = 0; row < table.rows && !table.columns.empty(); ++row) {
    const auto next = [&](Scalar type) {
      if (!in.seek_word()) in.fail(cut_short(table, row));
      const double value = in.number();
      if (is_integer(type) && value != std::floor(value)) in.fail_at_word("a whole number");
      return value;
    };
    for (Column& column : table.columns) {
      for (auto left = column.is_list ? std::llround(next(Scalar::int32)) : 1; left > 0; --left) {
        const double value = column.values.emplace_back(next(column.type));
        if (!column.accepts(value)) in.fail(no_such_vertex(column, value));
      }
      if (column.is_list) column.starts.push_back(count(column.values));
    }
    if (in.has_word())
      in.fail(fmt::format("more numbers than the header gives a '{}'", printable(table.name)));
  }
}

class BinaryReader {
 public:
  BinaryReader(std::string_view bytes, std::size_t start, bool is_big_endian)
      : bytes_(bytes),
        at_(start),
        swaps_(is_big_endian != (std::endian::native == std::endian::big)) {}

  void read(Table& table) {
    if (!table.columns.empty() && (table.rows == 0 || !read_uniform(table))) read_ragged(table);
  }

 private:
  template <class T>
  T load(std::size_t at) const {
    std::array<char, sizeof(T)> raw{};
    std::memcpy(raw.data(), bytes_.data() + at, sizeof(T));
    if (swaps_) std::ranges::reverse(raw);
    return std::bit_cast<T>(raw);
  }

  double load(Scalar type, std::size_t at) const {
    return with_type(type,
                     [&](auto zero) { return static_cast<double>(load<decltype(zero)>(at)); });
  }

  /// How many values a column has in the record at `at`, which is moved past the count.
  std::size_t read_length(const Table& table, Index row, const Column& column,
                          std::size_t& at) const {
    double length = 1;
    if (column.is_list) {
      const std::size_t start = std::exchange(at, at + size_of(column.count_type));
      length = at <= bytes_.size() ? load(column.count_type, start) : -1;
    }
    if (!(length >= 0 &&
          static_cast<double>(at) + length * static_cast<double>(size_of(column.type)) <=
              static_cast<double>(bytes_.size())))
      throw Error(fmt::format("offset {}: {}", std::min(at, bytes_.size()), cut_short(table, row)));
    return static_cast<std::size_t>(length);
  }

  /// Reads in parallel if every record has the list lengths of the first, as in a triangle mesh.
  bool read_uniform(Table& table) {
    std::vector<std::pair<std::size_t, std::size_t>> fields;  // offset in the file, and length
    std::size_t end = at_;
    for (const Column& column : table.columns) {
      const std::size_t length = read_length(table, 0, column, end);
      fields.emplace_back(end, length);
      end += length * size_of(column.type);
    }
    const std::size_t stride = end - at_;
    if (table.rows > (bytes_.size() - at_) / stride) return false;
    for (std::size_t i = 0; i < fields.size(); ++i) {
      const Column& column = table.columns[i];
      const std::size_t first = fields[i].first - size_of(column.count_type);
      if (column.is_list && any_index(table.rows, [&](Index row) {
            return load(column.count_type, first + row * stride) !=
                   static_cast<double>(fields[i].second);
          }))
        return false;
    }
    for (std::size_t i = 0; i < fields.size(); ++i) {
      Column& column = table.columns[i];
      const std::size_t first = fields[i].first;
      const std::size_t length = fields[i].second;
      column.values = large_vector<double>(table.rows * length);
      if (column.is_list)
        column.starts = tabulate<Index>(
            table.rows + 1, [&](Index row) { return row * static_cast<Index>(length); });
      with_type(column.type, [&](auto zero) {
        parallel_for(table.rows, [&](Index row) {
          for (std::size_t k = 0; k < length; ++k)
            column.values[row * length + k] =
                load<decltype(zero)>(first + row * stride + k * sizeof zero);
        });
      });
      if (column.holds_vertices() && any_index(count(column.values), [&](Index k) {
            return !column.accepts(column.values[k]);
          }))
        return false;  // the slow way finds the place
    }
    at_ += table.rows * stride;
    return true;
  }

  void read_ragged(Table& table) {
    for (Column& column : table.columns) {
      column.values.clear();
      column.starts = {0};
    }
    for (Index row = 0; row < table.rows; ++row)
      for (Column& column : table.columns) {
        for (std::size_t left = read_length(table, row, column, at_); left > 0; --left) {
          const double value = column.values.emplace_back(load(column.type, at_));
          if (!column.accepts(value))
            throw Error(fmt::format("offset {}: {}", at_, no_such_vertex(column, value)));
          at_ += size_of(column.type);
        }
        if (column.is_list) column.starts.push_back(count(column.values));
      }
  }

  std::string_view bytes_;
  std::size_t at_;
  bool swaps_;
};

}  // namespace

std::string_view type_name(Scalar type) { return type_names[std::to_underlying(type)][0]; }

double full_intensity(Scalar type) {
  return type == Scalar::uint16 ? 65535 : is_integer(type) ? 255 : 1;
}

File parse(std::string_view bytes) {
  File file;
  std::string storage;
  const std::string_view text = decode_text(bytes, storage);
  Scanner in(text);
  const bool is_big_endian = read_header(in, file);
  mark_vertex_indices(file);
  if (file.is_text) {
    for (Table& table : file.tables) read_text_table(in, table);
    if (in.seek_word()) in.fail("more records than the header counts");
    return file;
  }
  if (!storage.empty()) in.fail("binary data cannot be saved as UTF-16");
  // Data may start with a byte that looks like a line end, so the header's own ending counts.
  const auto header_end = static_cast<std::size_t>(in.remaining().data() - bytes.data());
  const bool ends_in_cr = !bytes.substr(0, header_end).contains('\n');
  const std::size_t line_end = bytes.find(ends_in_cr ? '\r' : '\n', header_end);
  BinaryReader reader(bytes, std::min(line_end, bytes.size() - 1) + 1, is_big_endian);
  for (Table& table : file.tables) reader.read(table);
  return file;
}

}  // namespace hem::ply

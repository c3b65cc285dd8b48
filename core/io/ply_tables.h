#pragma once

// PLY as what it is underneath: tables of numbers, in text or either byte order.

#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include "hem/core/base/index.h"
#include "hem/core/soup/attributes.h"

namespace hem::ply {

std::string_view type_name(Scalar type);

/// The number that stands for full intensity in a colour of this type.
double full_intensity(Scalar type);

struct Column {
  std::string name;
  Scalar type = Scalar::float32;
  bool is_list = false;
  Scalar count_type = Scalar::uint8;
  double lowest = -std::numeric_limits<double>::infinity();  ///< finite for vertex indices,
  double vertices = 0;                                       ///< which lie below this
  std::vector<double> values{};
  std::vector<Index> starts{};  ///< of each row's list in `values`, and their end

  bool holds_vertices() const { return lowest >= -1; }
  bool accepts(double value) const {
    return !holds_vertices() || (value >= lowest && value < vertices);
  }
};

struct Table {
  std::string name;
  Index rows = 0;
  std::vector<Column> columns{};
};

struct File {
  bool is_text = false;
  std::vector<Table> tables;
  std::vector<std::string> texture_files;
};

/// Throws Error with the line or offset, also if a vertex index is out of range.
File parse(std::string_view bytes);

}  // namespace hem::ply

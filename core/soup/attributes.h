#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "hem/core/base/index.h"

namespace hem {

/// What a channel has a value for. An edge's value is held by each side that runs along it.
enum class Domain : std::uint8_t { vertex, edge, face, corner };

/// How numbers are stored in files. In memory they are doubles, which hold each of these exactly.
enum class Scalar : std::uint8_t { int8, uint8, int16, uint16, int32, uint32, float32, float64 };

constexpr bool is_integer(Scalar type) { return type < Scalar::float32; }

/// OpenGL's number for a type up to float32, which glTF uses too.
constexpr unsigned gl_type(Scalar type) { return 5120 + static_cast<unsigned>(type); }

/// Calls `visit` with a zero of the C++ type that a scalar stands for.
template <class Visit>
auto with_type(Scalar type, const Visit& visit) {
  switch (type) {
    case Scalar::int8: return visit(std::int8_t{});  // NOLINT(bugprone-branch-clone): types differ
    case Scalar::uint8: return visit(std::uint8_t{});
    case Scalar::int16: return visit(std::int16_t{});
    case Scalar::uint16: return visit(std::uint16_t{});
    case Scalar::int32: return visit(std::int32_t{});
    case Scalar::uint32: return visit(std::uint32_t{});
    case Scalar::float32: return visit(float{});
    default: return visit(double{});
  }
}

inline std::size_t size_of(Scalar type) {
  return with_type(type, [](auto zero) { return sizeof zero; });
}

/// How a new element gets its value from old ones.
enum class Blend : std::uint8_t {
  linear,     ///< their weighted sum
  direction,  ///< their weighted sum at unit length; it follows its face when that is reversed
  label,      ///< the value of the heaviest one
  shift,      ///< as `linear`, for how far a morph target moves a vertex
  skin,       ///< joints and then as many weights: the strongest joints of all, weighing 1 in all
};

/// One term of a weighted sum of elements.
struct Weight {
  Index element;
  double weight;
};

/// The names of the channels that hem interprets. All others are only carried and blended.
namespace channel {
inline constexpr std::string_view normal = "normal";  ///< x y z
inline constexpr std::string_view uv = "uv";          ///< u v (w), with v pointing up
inline constexpr std::string_view color = "color";    ///< sRGB r g b (a), from 0 to 1
/// The directions in which u and v grow: x y z, x y z. Neither turns when a face is reversed.
inline constexpr std::string_view tangent = "tangent";
inline constexpr std::string_view skin = "skin";            ///< see Blend::skin
inline constexpr std::string_view material = "material";    ///< an index into Model::materials
inline constexpr std::string_view group = "group";          ///< a text
inline constexpr std::string_view smoothing = "smoothing";  ///< a smoothing group; 0 is flat
}  // namespace channel

/// One attribute: a table of values, and the row in it of each element. Elements may share a row.
struct Channel {
  std::string name;
  Domain domain = Domain::vertex;
  Index width = 1;  ///< numbers in a row; 0 if the rows are texts
  Blend blend = Blend::linear;
  Scalar type = Scalar::float64;
  std::vector<double> values{};
  std::vector<std::string> texts{};
  std::vector<Index> rows{};  ///< `none` where an element has no value

  Index row_count() const { return width == 0 ? count(texts) : count(values) / width; }

  std::span<const double> row(Index number) const {
    return {values.data() + std::size_t{number} * width, width};
  }

  /// An element's numbers; empty if it has none.
  std::span<const double> at(Index element) const {
    return rows[element] == none ? std::span<const double>{} : row(rows[element]);
  }

  /// Whether two rows, either of which may be `none`, hold the same value.
  bool same_rows(Index a, Index b) const;
  /// The same, but for what blending numbers of six decimals leaves.
  bool close_rows(Index a, Index b) const;

  /// Appends a row, and returns its number.
  Index add_row(std::span<const double> numbers);

  /// The blended numbers of some elements; empty if none of them has any.
  std::vector<double> interpolate(std::span<const Weight> elements) const;

  /// The row that holds the blend of some elements, appended if it is new.
  Index add_blend(std::span<const Weight> elements);

  /// Removes the rows that no element has.
  void drop_unused_rows();

  bool operator==(const Channel&) const = default;
};

/// A channel with the blending rule that goes with its name, and no values yet.
Channel make_channel(std::string_view name, Domain domain, Index width = 1,
                     Scalar type = Scalar::float64);

/// A channel in which element i has the i-th `width` numbers of `values`.
Channel make_channel(std::string_view name, Domain domain, Index width, std::vector<double> values,
                     Scalar type = Scalar::float64);

/// A row of Blend::skin, of `size` joints, from weighted joints in any order.
std::vector<double> skin_row(std::vector<Weight> joints, Index size);

/// The open table of channels. A name may stand once in each domain.
class Attributes {
 public:
  const Channel* find(std::string_view name, Domain domain) const;
  Channel* find(std::string_view name, Domain domain);

  /// The channel of that name that counts for a corner: the corner's own, else its vertex's, else
  /// its face's.
  const Channel* find(std::string_view name) const;

  /// Adds a channel, or replaces the one of its name and domain. Pointers to channels go stale.
  Channel& set(Channel channel);

  template <class Predicate>
  void remove_if(const Predicate& goes) {
    std::erase_if(channels_, goes);
  }

  auto begin() { return channels_.begin(); }
  auto end() { return channels_.end(); }
  auto begin() const { return channels_.begin(); }
  auto end() const { return channels_.end(); }
  bool empty() const { return channels_.empty(); }

  bool operator==(const Attributes&) const = default;

 private:
  std::vector<Channel> channels_;
};

}  // namespace hem

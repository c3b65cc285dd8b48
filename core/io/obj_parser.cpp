#include "hem/core/io/obj_parser.h"

#include <fmt/core.h>

#include "hem/core/io/text.h"

namespace hem::obj {
namespace {

/// Parses a piece. At first it does not know the rest of the file; the rare piece with relative or
/// bad indices is parsed again once that is known.
class PieceParser {
 public:
  struct Context {
    Counts before, total;
  };

  PieceParser(Scanner in, const Context* context) : in_(in), context_(context) {}

  Piece run() && {
    for (; !in_.remaining().empty(); in_.skip_line()) {
      if (in_.has_word()) {
        read_statement();
      } else if (in_.remaining().starts_with("#MRGB ")) {  // ZBrush's vertex colours
        piece_.polypaint += in_.rest_of_line().substr(5);
      }
    }
    return std::move(piece_);
  }

 private:
  void read_statement() {
    const std::string_view keyword = in_.word();
    const auto is = [&](std::string_view known) { return same_word(keyword, known); };
    if (is("v")) return read_vertex();
    if (is("f") || is("fo")) return read_face();
    if (is("vt")) return read_uv();
    if (is("vn")) return read_normal();
    if (is("l")) return read_line();
    if (is("p")) return read_vertices(piece_.points);
    for (const std::string_view known : {"o", "g", "s", "usemtl", "mtllib"})
      if (is(known)) {
        const Section at{count(piece_.positions), count(piece_.face_ends), piece_.lines.size(),
                         count(piece_.points)};
        return piece_.directives.push_back({known, in_.rest_of_line(), at});
      }
    // Anything else that looks like data means a damaged line, which must not vanish quietly.
    const auto is_letter = [](char c) {
      return (to_lower(c) >= 'a' && to_lower(c) <= 'z') || c == '_';
    };
    if (!is_letter(keyword[0]) || (keyword.size() > 1 && !is_letter(keyword[1])))
      in_.fail_at_word("a statement such as 'v' or 'f'");
    drop(fmt::format("'{}' statements", printable(keyword.substr(0, 20))));
  }

  void drop(std::string what) {
    if (piece_.dropped.size() < 8 && !std::ranges::contains(piece_.dropped, what))
      piece_.dropped.push_back(std::move(what));
  }

  void read_vertex() {
    piece_.positions.push_back(read_point(in_));
    std::array<double, 4> extra{1, 1, 1, 1};
    Index size = 0;
    while (size < extra.size() && in_.has_word()) extra[size++] = in_.number();
    if (size == 2 || in_.has_word())
      in_.fail("a vertex has 3 numbers, or 4 with a weight, or 6 or 7 with a colour");
    if (size == 1 && extra[0] != 1) drop("vertex weights");
    if (size < 3) return;
    piece_.color_width = std::max(piece_.color_width, size);
    piece_.colors.append_range(extra);
    piece_.colored.push_back(count(piece_.positions) - 1);
  }

  void read_normal() {
    for (int k = 0; k < 3; ++k) piece_.normals.push_back(in_.number());
  }

  void read_uv() {
    piece_.uvs.push_back(in_.number());
    for (int k = 0; k < 2; ++k) piece_.uvs.push_back(in_.has_word() ? in_.number() : 0);
    if (piece_.uvs.back() != 0) piece_.uv_width = 3;
  }

  Index read_index(Array array) {
    const std::int64_t written = in_.digits();
    if (written == 0 && array != Array::positions) return none;  // some write 0 for "none"
    if (context_ == nullptr) {
      piece_.highest[array] = std::max(piece_.highest[array], written > 0 ? written : INT64_MAX);
      return static_cast<Index>(written) - 1;
    }
    return resolve_index(array, written);
  }

  [[gnu::noinline]] Index resolve_index(Array array, std::int64_t written) const {
    const std::int64_t total = context_->total[array];
    // Exporters that leave out all normals or UVs often keep the indices to them.
    if (total == 0 && array != Array::positions) return none;
    const std::int64_t so_far = context_->before[array] + piece_.counts()[array];
    const std::int64_t index = written < 0 ? so_far + written : written - 1;
    if (index < 0 || index >= total)
      in_.fail(fmt::format("there is no {} {}: {}", std::array{"vertex", "UV", "normal"}[array],
                           written,
                           written == 0  ? "indices count from 1"
                           : written < 0 ? fmt::format("only {} come before this line", so_far)
                                         : fmt::format("the file has {}", total)));
    return static_cast<Index>(index);
  }

  Counts read_corner() {
    Counts corner{read_index(Array::positions), none, none};
    if (in_.take('/')) {
      if (!in_.at_word_end() && in_.remaining()[0] != '/') corner[uvs] = read_index(Array::uvs);
      if (in_.take('/') && !in_.at_word_end()) corner[normals] = read_index(Array::normals);
    }
    if (!in_.at_word_end() && in_.remaining()[0] != '#' && in_.remaining()[0] != '\\')
      in_.fail_at_word("a corner such as 1/2/3");
    return corner;
  }

  void read_face() {
    auto& corners = piece_.corners;
    if (!in_.has_word()) return;
    while (in_.has_word()) {
      const Counts corner = read_corner();
      for (const Array array : {Array::uvs, Array::normals}) {
        if (corner[array] == none) continue;
        corners[array].resize(corners[Array::positions].size(), none);
        corners[array].push_back(corner[array]);
      }
      corners[Array::positions].push_back(corner[Array::positions]);
    }
    piece_.face_ends.push_back(count(corners[Array::positions]));
  }

  void read_vertices(std::vector<Index>& vertices) {
    while (in_.has_word()) {
      const Counts corner = read_corner();
      vertices.push_back(corner[Array::positions]);
      if (corner[uvs] != none) drop("UVs of lines");
    }
  }

  void read_line() {
    read_vertices(piece_.lines.items);
    piece_.lines.starts.push_back(count(piece_.lines.items));
  }

  Scanner in_;
  const Context* context_;
  Piece piece_;
};

}  // namespace

std::vector<Piece> parse_pieces(std::string_view text) {
  const std::vector<std::string_view> texts =
      split_for_threads(text, [](std::string_view line) { return !line.contains('\\'); });
  std::vector<Piece> pieces(texts.size());
  run_tasks(count(texts),
            [&](Index i) { pieces[i] = PieceParser({text, texts[i]}, nullptr).run(); });
  std::vector<Counts> before(1);
  for (const Piece& piece : pieces) {
    before.push_back(before.back());
    for (std::size_t array = 0; array < 3; ++array) before.back()[array] += piece.counts()[array];
  }
  run_tasks(count(texts), [&](Index i) {
    const PieceParser::Context context{before[i], before.back()};
    if (!std::ranges::equal(pieces[i].highest, context.total, std::less_equal{}))
      pieces[i] = PieceParser({text, texts[i]}, &context).run();
  });
  return pieces;
}

}  // namespace hem::obj

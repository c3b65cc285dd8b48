#include "hem/core/io/3mf/model_text.h"

#include <fmt/format.h>

#include "hem/core/base/error.h"
#include "hem/core/base/parallel.h"

namespace hem::three_mf {
namespace {

/// The attribute that gives a list's number among those set aside.
constexpr const char* list_mark = "hem-list";

constexpr std::array<std::string_view, 4> path_to_lists{"model", "resources", "object", "mesh"};

/// The name in the tag that some text starts with. That of an end tag is empty.
std::string_view tag_name(std::string_view text) {
  const auto ends_name = [](char c) {
    return static_cast<unsigned char>(c) <= ' ' || c == '/' || c == '>';
  };
  return local_name({text.begin() + 1, std::find_if(text.begin() + 1, text.end(), ends_name)});
}

/// The place of the `>` that ends the markup at `start`, or else one beyond the text.
std::size_t markup_end(std::string_view text, std::size_t start) {
  using Marks = std::pair<std::string_view, std::string_view>;
  for (const auto& [opening, closing] : {Marks("<!--", "-->"), {"<![CDATA[", "]]>"}, {"<?", "?>"}})
    if (text.substr(start).starts_with(opening))
      return std::min(text.find(closing, start + opening.size()), text.size()) + closing.size() - 1;
  std::size_t at = start;
  for (char quote = 0; at < text.size() && (quote != 0 || text[at] != '>'); ++at)
    if (text[at] == quote)
      quote = 0;
    else if (quote == 0 && (text[at] == '"' || text[at] == '\''))
      quote = text[at];
  return at;
}

}  // namespace

void Elements::visit_piece(const Piece& piece, const Visit& visit) {
  std::string text(piece.text);
  pugi::xml_document xml;
  parse_xml(text, xml, [&](std::size_t offset) { return piece.offset + offset; });
  Index visited = 0;
  for (const Node element : xml) visit(piece.first + visited++, element);
  if (visited != piece.size)
    throw Error(fmt::format("offset {}: not valid XML: a value holds a '<'", piece.offset));
}

void Elements::visit_in_order(const Visit& visit) const {
  for (const Piece& piece : pieces_) visit_piece(piece, visit);
  for (Index i = 0; i < count(nodes_); ++i) visit(i, nodes_[i]);
}

void Elements::visit_in_parallel(const Visit& visit) const {
  run_tasks(count(pieces_), [&](Index i) { visit_piece(pieces_[i], visit); });
  parallel_for(count(nodes_), [&](Index i) { visit(i, nodes_[i]); });
}

ModelText::ModelText(std::string_view text) {
  std::vector<std::string_view> open;
  for (std::size_t at = text.find('<'); at < text.size(); at = text.find('<', at)) {
    const std::size_t end = markup_end(text, at);
    if (end >= text.size()) break;
    const char kind = text[at + 1];
    const std::string_view name = tag_name(text.substr(at, end - at));
    at = end + 1;
    if (kind == '/' && !open.empty()) open.pop_back();
    if (kind == '/' || kind == '!' || kind == '?' || text[end - 1] == '/') continue;
    if ((name == "vertices" || name == "triangles") && std::ranges::equal(open, path_to_lists))
      at = set_aside(text, at, name);
    open.push_back(name);
  }
  frame_ += text.substr(copied_);
  parse_xml(frame_, document_, [&](std::size_t offset) {
    const auto after = std::ranges::upper_bound(lists_, offset, {}, &SetAside::place);
    return after == lists_.begin() ? offset : offset + after[-1].shift;
  });
}

/// Takes the list whose contents begin at `start` if it can, and returns where to go on.
std::size_t ModelText::set_aside(std::string_view text, std::size_t start,
                                 std::string_view list_name) {
  constexpr Index piece_size = 512;  // whose nodes stay in the cache
  const std::string_view name = list_name == "vertices" ? "vertex" : "triangle";
  Elements list;
  std::size_t at = text.find('<', start);
  while (at < text.size() && tag_name(text.substr(at)) == name) {
    if (list.size_ % piece_size == 0) list.pieces_.push_back({{}, at, list.size_, 0});
    ++list.size_;
    at = text.find('<', at + 1);
    Elements::Piece& piece = list.pieces_.back();
    ++piece.size;
    piece.text = text.substr(piece.offset, at - piece.offset);
  }
  const bool is_plain = at < text.size() && text.substr(at).starts_with("</") &&
                        tag_name(text.substr(at + 1)) == list_name;
  if (!is_plain) return start;
  frame_ += text.substr(copied_, start - 1 - copied_);
  frame_ += fmt::format(" {}='{}'>", list_mark, lists_.size());
  copied_ = at;
  lists_.push_back({frame_.size(), at - frame_.size(), std::move(list)});
  return at;
}

Elements ModelText::elements(Node list, std::string_view name) const {
  const Index number = index_of(list, list_mark);
  if (number < lists_.size()) return lists_[number].elements;
  Elements elements;
  elements.nodes_ = children(list, name);
  elements.size_ = count(elements.nodes_);
  return elements;
}

}  // namespace hem::three_mf

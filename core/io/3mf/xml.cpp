#include "hem/core/io/3mf/xml.h"

#include <fmt/format.h>

#include <boost/locale/encoding_utf.hpp>

#include "hem/core/base/error.h"
#include "hem/core/base/strings.h"
#include "hem/core/io/text.h"

namespace hem::three_mf {
namespace {

[[noreturn]] void fail_at(std::string_view text, const char* expected) {
  throw Error(fmt::format("expected {}, but found '{}'", expected, printable(text.substr(0, 40))));
}

template <class T>
std::vector<T> words_as(std::string_view text, T (*convert)(std::string_view)) {
  std::vector<T> values;
  for (Scanner in(text); in.seek_word();) values.push_back(convert(in.word()));
  return values;
}

/// Unlike a stream, this does not swallow the error when memory runs out.
struct TextWriter : pugi::xml_writer {
  void write(const void* data, std::size_t size) override {
    text.append(static_cast<const char*>(data), size);
  }
  std::string text;
};

}  // namespace

void parse_xml(std::string& text, pugi::xml_document& document,
               const std::function<std::size_t(std::size_t)>& in_file) {
  const pugi::xml_parse_result result = document.load_buffer_inplace(
      text.data(), text.size(),
      pugi::parse_default | pugi::parse_ws_pcdata_single | pugi::parse_comments);
  if (result.status == pugi::status_out_of_memory) throw std::bad_alloc();
  if (!result)
    throw Error(
        fmt::format("offset {}: not valid XML: {}", in_file(result.offset), result.description()));
}

std::string to_text(const pugi::xml_document& document) {
  TextWriter out;
  out.text = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";
  // No indent, which would grow with the square of the depth.
  document.save(out, "", pugi::format_no_declaration, pugi::encoding_utf8);
  return std::move(out.text);
}

Node child(Node parent, std::string_view name) {
  return parent.find_child([&](Node node) { return local_name(node.name()) == name; });
}

std::vector<Node> children(Node parent, std::string_view name) {
  std::vector<Node> found;
  for (const Node node : parent)
    if (local_name(node.name()) == name) found.push_back(node);
  return found;
}

std::string_view text_of(Node node, std::string_view name) {
  const pugi::xml_attribute plain =
      node.find_attribute([&](pugi::xml_attribute a) { return a.name() == name; });
  return (plain.empty() ? node.find_attribute(
                              [&](pugi::xml_attribute a) { return local_name(a.name()) == name; })
                        : plain)
      .value();
}

std::string name_like(Node sibling, std::string_view name) {
  const std::string_view whole = sibling.name();
  return fmt::format("{}{}", whole.substr(0, whole.find(':') + 1), name);
}

pugi::xml_attribute attribute(Node node, const char* name) {
  return node.attribute(name).empty() ? node.append_attribute(name) : node.attribute(name);
}

std::string attribute_text(const std::string& name, const std::string& value) {
  pugi::xml_document element;
  element.append_child("a").append_attribute(name.c_str()) = value.c_str();
  TextWriter out;
  element.print(out, "", pugi::format_raw);
  return out.text.substr(2, out.text.size() - 4);  // between "<a" and "/>"
}

std::string legal_text(const std::string& text) {
  return boost::locale::conv::utf_to_utf<char>(printable(text));
}

double to_number(std::string_view text) {
  try {
    Scanner in(text);
    if (const double value = in.number(); !in.seek_word()) return value;
  } catch (const Error&) {  // its message names a line, which is not ours
    fail_at(text, "a number");
  }
  fail_at(text, "one number");
}

Index to_index(std::string_view text) {
  Index index = 0;
  const auto [stop, status] = std::from_chars(text.begin(), text.end(), index);
  if (status == std::errc() && stop == text.end() && index != none) return index;
  const double value = to_number(text);
  if (!(value >= 0 && value < none && value == std::floor(value))) fail_at(text, "an index");
  return static_cast<Index>(value);
}

Index index_of(Node node, std::string_view name, Index otherwise) {
  const std::string_view text = text_of(node, name);
  return text.empty() ? otherwise : to_index(text);
}

std::vector<Index> indices_of(Node node, std::string_view name) {
  return words_as(text_of(node, name), to_index);
}

Transform transform_of(Node node) {
  const std::vector<double> numbers = words_as(text_of(node, "transform"), to_number);
  Transform transform = Transform::Identity();
  if (numbers.empty()) return transform;
  if (numbers.size() != 12) fail_at(text_of(node, "transform"), "the 12 numbers of a transform");
  transform.affine() = Eigen::Matrix<double, 3, 4>(numbers.data());
  return transform;
}

void set_transform(Node node, const Transform& transform) {
  const Eigen::Matrix<double, 3, 4> numbers = transform.affine();
  attribute(node, "transform") =
      fmt::format("{}", fmt::join(numbers.data(), numbers.data() + 12, " ")).c_str();
}

}  // namespace hem::three_mf

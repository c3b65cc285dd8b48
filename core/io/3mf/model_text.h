#pragma once

#include "hem/core/io/3mf/xml.h"

namespace hem::three_mf {

/// The vertices or the triangles of a mesh. They become nodes a piece at a time, since all their
/// nodes together would take four times the memory of their text.
class Elements {
 public:
  /// Gets the number of an element, and its node, which lasts only for the call.
  using Visit = std::function<void(Index, Node)>;

  Index size() const { return size_; }
  void visit_in_order(const Visit& visit) const;
  void visit_in_parallel(const Visit& visit) const;

 private:
  friend class ModelText;
  struct Piece {
    std::string_view text;
    std::size_t offset;  // in the file
    Index first, size;
  };
  static void visit_piece(const Piece& piece, const Visit& visit);

  std::vector<Piece> pieces_;
  std::vector<Node> nodes_;  // of a list that has stayed in the document
  Index size_ = 0;
};

/// A model file as a document, with the lists of its meshes set aside as text. A list stays in the
/// document if it holds anything but empty elements of one name, such as a comment.
class ModelText {
 public:
  /// `text` must outlive this. Throws Error if it is not XML.
  explicit ModelText(std::string_view text);

  const pugi::xml_document& document() const { return document_; }

  /// The elements of one name in a mesh's `vertices` or `triangles`.
  Elements elements(Node list, std::string_view name) const;

 private:
  struct SetAside {
    std::size_t place;  // in the frame
    std::size_t shift;  // from there on, of the file against the frame
    Elements elements;
  };
  std::size_t set_aside(std::string_view text, std::size_t start, std::string_view list_name);

  std::string frame_;  // the rest of the text
  std::size_t copied_ = 0;
  std::vector<SetAside> lists_;
  pugi::xml_document document_;
};

}  // namespace hem::three_mf

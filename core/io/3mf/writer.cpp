#include <fmt/format.h>

#include "hem/core/base/parallel.h"
#include "hem/core/io/3mf/paint.h"
#include "hem/core/io/3mf/project.h"
#include "hem/core/io/3mf/properties.h"
#include "hem/core/io/3mf/slicers.h"
#include "hem/core/io/codecs.h"
#include "hem/core/io/text.h"

namespace hem {
namespace three_mf {
namespace {

/// Appends what `format(i, out)` appends for each i, formatting in parallel.
void append_each(Index size, std::string& text, const auto& format) {
  std::vector<std::string> blocks(block_count(size));
  for_each_block(size, [&](Index block, Index begin, Index end) {
    std::string out;
    for (Index i = begin; i < end; ++i) format(i, out);
    blocks[block] = std::move(out);
  });
  std::size_t total = text.size();
  for (const std::string& block : blocks) total += block.size();
  text.reserve(total);
  for (std::string& block : blocks) text += std::exchange(block, {});
}

void append_attribute(std::string& out, const char* name, auto number) {
  out += name;
  append_number(out, '"', number);
  out += '"';
}

/// The attributes that a soup's vertices or faces only carry.
class Carried {
 public:
  Carried(const Soup& soup, Domain domain)
      : places_(soup.attributes.find(place_channel, Domain::corner)) {
    for (const Channel& channel : soup.attributes)
      if (channel.domain == domain && channel.name.starts_with(attribute_prefix))
        channels_.push_back(&channel);
  }

  void append(Index element, std::string& out) const {
    for (const Channel* channel : channels_) {
      if (channel->rows[element] == none) continue;
      const std::string name = channel->name.substr(attribute_prefix.size());
      const std::string& value = channel->texts[channel->rows[element]];
      const auto place = [&](Index k) {
        const std::span<const double> at = places_->at(3 * element + k);
        return at.empty() ? Vec2::Zero() : Vec2(at[0], at[1]);
      };
      const bool moves = places_ != nullptr && channel->domain == Domain::face && is_paint(name);
      out += attribute_text(
          name, moves ? moved_paint(name, value, {place(0), place(1), place(2)}) : value);
    }
  }

 private:
  const Channel* places_;
  std::vector<const Channel*> channels_;
};

/// A triangle's group, and the entries of its corners.
using TriangleProperties = std::array<Index, 4>;

/// Empty if the soup has none.
std::vector<TriangleProperties> properties_of(const Soup& soup, Properties& properties) {
  const Channel* groups = soup.attributes.find(group_channel, Domain::face);
  const Channel* numbers = soup.attributes.find(property_channel, Domain::corner);
  if (groups == nullptr || numbers == nullptr) return {};
  std::vector<TriangleProperties> all(soup.faces.size(), {none});
  for (Index face = 0; face < count(all); ++face) {
    const std::span<const double> first = numbers->at(3 * face);
    if (groups->rows[face] == none || first.empty()) continue;
    all[face][0] = static_cast<Index>(groups->at(face)[0]);
    for (Index k = 0; k < 3; ++k) {
      const std::span<const double> own = numbers->at(3 * face + k);
      all[face][k + 1] = properties.entry_for(all[face][0], own.empty() ? first : own, first);
    }
  }
  return all;
}

void append_vertices(const Soup& soup, const std::string& tag, std::string& text) {
  const Carried carried(soup, Domain::vertex);
  append_each(soup.vertex_count(), text, [&](Index v, std::string& out) {
    out += tag;
    for (int k = 0; k < 3; ++k)
      append_attribute(out, std::array{" x=", " y=", " z="}[k],
                       static_cast<float>(soup.positions[v][k]));
    carried.append(v, out);
    out += "/>";
  });
}

void append_triangles(const Soup& soup, Index first_vertex, Node object, Properties& properties,
                      const std::string& tag, std::string& text) {
  const std::vector<TriangleProperties> own = properties_of(soup, properties);
  // An object whose triangles have properties must have one itself.
  if (!own.empty() && own[0][0] != none && default_property(object).group == none) {
    attribute(object, "pid") = own[0][0];
    attribute(object, "pindex") = own[0][1];
  }
  const auto [group, index] = default_property(object);
  const TriangleProperties usual{group, index, index, index};
  const Carried carried(soup, Domain::face);
  append_each(soup.faces.size(), text, [&](Index face, std::string& out) {
    out += tag;
    for (Index k = 0; k < 3; ++k)
      append_attribute(out, std::array{" v1=", " v2=", " v3="}[k],
                       first_vertex + soup.faces[face][k]);
    if (!own.empty() && own[face][0] != none && own[face] != usual) {
      const bool is_even = own[face][1] == own[face][2] && own[face][1] == own[face][3];
      for (Index k = 0; k < (is_even ? 2 : 4); ++k)
        append_attribute(out, std::array{" pid=", " p1=", " p2=", " p3="}[k], own[face][k]);
    }
    carried.append(face, out);
    out += "/>";
  });
}

/// Triangle sets name their members by number.
void renumber_sets(Node mesh, std::span<const Part> parts) {
  for (Node set : children(child(mesh, "trianglesets"), "triangleset")) {
    std::vector<std::pair<Index, Index>> ranges;
    for (const Node member : children(set, "ref"))
      ranges.emplace_back(index_of(member, "index"), index_of(member, "index"));
    for (const Node member : children(set, "refrange"))
      ranges.emplace_back(index_of(member, "startindex"), index_of(member, "endindex"));
    std::ranges::sort(ranges);
    for (std::size_t i = 1; i < ranges.size(); ++i)
      ranges[i].second = std::max(ranges[i].second, ranges[i - 1].second);
    set.remove_children();
    Index number = 0;
    for (const Part& part : parts) {
      const Channel* origins = part.soup.attributes.find(number_channel, Domain::face);
      for (Index face = 0; face < part.soup.faces.size(); ++face, ++number) {
        if (origins == nullptr || origins->rows[face] == none) continue;
        const auto was = static_cast<Index>(origins->at(face)[0]);
        const auto after = std::ranges::upper_bound(ranges, std::pair(was, none));
        if (after != ranges.begin() && after[-1].second >= was)
          attribute(set.append_child(name_like(set, "ref").c_str()), "index") = number;
      }
    }
  }
}

class ProjectWriter {
 public:
  ProjectWriter(const Model& model, const Project& project)
      : model_(model), project_(project), archive_(project.archive), slicer_(archive_) {}

  std::string run() && {
    for (const Project::Document& document : project_.documents)
      archive_.write(document.name, filled(document));
    slicer_.save(archive_);
    return std::move(archive_).pack();
  }

 private:
  std::span<const Part> parts_of(const Project::Object& object) const {
    return std::span(model_.parts).subspan(object.first_part, object.volumes.size());
  }

  /// The XML is printed with a mark for each list, and the lists are put in as text. As nodes they
  /// would take several times the time and memory.
  std::string filled(const Project::Document& document) {
    std::string source = document.xml;
    std::string mark = "hem-list";
    while (source.contains(mark)) mark += std::to_string(mark.size());
    pugi::xml_document xml;
    parse_xml(source, xml);
    const Node resources = child(xml.document_element(), "resources");
    Properties properties(resources);

    std::vector<std::string> lists;
    for (const Node object : children(resources, "object"))
      if (Node mesh = child(object, "mesh"); !mesh.empty()) {
        const std::span<const Part> parts = parts_of(document.objects.at(index_of(object, "id")));
        renumber_sets(mesh, parts);
        std::string vertices;
        std::string triangles;
        for (Index first_vertex = 0; const Part& part : parts) {
          append_vertices(part.soup, "\n<" + name_like(mesh, "vertex"), vertices);
          append_triangles(part.soup, first_vertex, object, properties,
                           "\n<" + name_like(mesh, "triangle"), triangles);
          first_vertex += part.soup.vertex_count();
        }
        for (const char* list : {"triangles", "vertices"}) {
          mesh.remove_child(child(mesh, list));
          mesh.prepend_child(name_like(mesh, list).c_str()).text() = mark.c_str();
        }
        lists.push_back(std::move(vertices));
        lists.push_back(std::move(triangles));
      }
    if (&document == project_.documents.data()) update_root(xml.document_element());

    const std::string frame = to_text(xml);
    std::string text;
    text.reserve(frame.size() +
                 sum<std::size_t>(count(lists), [&](Index i) { return lists[i].size(); }));
    std::size_t at = 0;
    for (std::string& list : lists) {
      const std::size_t next = frame.find(mark, at);
      text.append(frame, at, next - at).append(std::exchange(list, {})) += '\n';
      at = next + mark.size();
    }
    text.append(frame, at);
    return text;
  }

  void update_root(Node root) const {
    if (!model_.moved.matrix().isIdentity(0) && model_.source)
      for (const Node item : children(child(root, "build"), "item"))
        set_transform(item, model_.moved * transform_of(item));
    for (const Node object : children(child(root, "resources"), "object")) {
      const Index id = index_of(object, "id");
      Index total = face_count(&project_.documents[0], id);
      std::size_t number = 0;
      for (const Node component : components_of(object)) {
        const std::string_view path = text_of(component, "path");
        const Index faces = face_count(path.empty() ? &project_.documents[0] : project_.find(path),
                                       index_of(component, "objectid"));
        if (faces > 0) set_face_count(slicer_.part(id, number, component), faces);
        total += faces;
        ++number;
      }
      if (total > 0) set_face_count(slicer_.object(id), total);
      if (project_.documents[0].objects.contains(id))
        update_volumes(id, project_.documents[0].objects.at(id));
    }
  }

  Index face_count(const Project::Document* document, Index id) const {
    Index faces = 0;
    if (document != nullptr && document->objects.contains(id))
      for (const Part& part : parts_of(document->objects.at(id))) faces += part.soup.faces.size();
    return faces;
  }

  void update_volumes(Index id, const Project::Object& object) const {
    const std::vector<Node> entries = slicer_.volumes(id);
    Index first = 0;
    for (Index i = 0; i < count(object.volumes) && object.volumes[i] != none; ++i) {
      const Node entry = entries[object.volumes[i]];
      const Index faces = parts_of(object)[i].soup.faces.size();
      attribute(entry, "firstid") = first;
      first += faces;
      attribute(entry, "lastid") = first - 1;
      set_face_count(entry, faces);
      if (faces == 0) entry.parent().remove_child(entry);
    }
  }

  const Model& model_;
  const Project& project_;
  Archive archive_;
  SlicerObjects slicer_;
};

}  // namespace
}  // namespace three_mf

void write_3mf(Model& model, OutputFile& file) {
  using namespace three_mf;
  const auto project = model.source ? std::static_pointer_cast<const Project>(model.source)
                                    : std::make_shared<const Project>(start_project(model));
  file.write(ProjectWriter(model, *project).run());
}

}  // namespace hem

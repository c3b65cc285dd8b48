#include "hem/core/soup/model.h"

#include "hem/core/base/error.h"
#include "hem/core/base/sets.h"
#include "hem/core/soup/directions.h"
#include "hem/core/soup/measure.h"
#include "hem/core/soup/patch.h"

namespace hem {
namespace {

bool is_identity(const Transform& by) { return by.matrix().isIdentity(0); }

/// Appends to `all` what a part has for it: that channel, a coarser one of its name, or nothing.
void append_channel(Channel& all, const Soup& part) {
  const Channel* source = all.domain == Domain::corner ? part.attributes.find(all.name)
                                                       : part.attributes.find(all.name, all.domain);
  if (source == nullptr || (source->width == 0) != (all.width == 0)) {
    all.rows.resize(all.rows.size() + part.element_count(all.domain), none);
    return;
  }
  const Index base = all.row_count();
  all.texts.insert(all.texts.end(), source->texts.begin(), source->texts.end());
  for (Index row = 0; row < source->row_count() && all.width > 0; ++row) {
    all.values.insert(all.values.end(), source->row(row).begin(), source->row(row).end());
    all.values.resize(std::size_t{base + row + 1} * all.width, all.name == channel::color ? 1 : 0);
  }
  for (Index i = 0; i < part.element_count(all.domain); ++i) {
    const Index row =
        source->domain == all.domain ? source->rows[i] : part.row_at_corner(*source, i);
    all.rows.push_back(row == none ? none : base + row);
  }
}

Soup concatenate(std::span<const Part> parts) {
  Soup all{.precision = parts[0].soup.precision};
  Lists polygons;
  for (const Part& part : parts) {
    const Soup& soup = part.soup;
    const Index base = all.vertex_count();
    const auto append = [&](Lists& to, const auto& lists) {
      for (Index i = 0; i < lists.size(); ++i) {
        for (const Index vertex : lists[i]) to.items.push_back(base + vertex);
        to.starts.push_back(count(to.items));
      }
    };
    append(polygons, soup.faces);
    append(all.lines, soup.lines);
    for (const Index vertex : soup.points) all.points.push_back(base + vertex);
    all.positions.append_range(soup.positions);
    all.precision = std::max(all.precision, soup.precision);
    for (const Channel& channel : soup.attributes) {
      Channel* merged = all.attributes.find(channel.name, channel.domain);
      if (merged == nullptr)
        all.attributes.set(
            {channel.name, channel.domain, channel.width, channel.blend, channel.type});
      else
        merged->width = std::max(merged->width, channel.width);
    }
  }
  all.faces = Faces(std::move(polygons));
  for (Channel& channel : all.attributes)
    for (const Part& part : parts) append_channel(channel, part.soup);
  return all;
}

}  // namespace

void Model::add(Soup soup, std::string name) {
  instances.push_back({count(parts)});
  parts.push_back({std::move(name), std::move(soup)});
}

void Model::move(const Transform& by) {
  for (Instance& instance : instances) instance.transform = by * instance.transform;
  moved = by * moved;
}

void Model::note_dropped(std::string what) {
  if (!std::ranges::contains(dropped, what)) dropped.push_back(std::move(what));
}

Model make_model(Soup soup) {
  Model model;
  model.add(std::move(soup));
  return model;
}

Box bounds(const Model& model) {
  Box all;
  for (const Instance& instance : model.instances)
    all.extend(bounds(model.parts[instance.part].soup, instance.transform));
  return all;
}

void transform(Soup& soup, const Transform& by) {
  if (is_identity(by)) return;
  parallel_for(soup.vertex_count(), [&](Index v) { soup.positions[v] = by * soup.positions[v]; });
  const Eigen::Matrix3d for_normals = by.linear().inverse().transpose();
  for (Channel& channel : soup.attributes) {
    if (!holds_directions(channel) && channel.name != channel::tangent) continue;
    const Eigen::Matrix3d turn = holds_directions(channel) ? for_normals : by.linear();
    parallel_for(count(channel.values) / 3, [&](Index i) {
      Eigen::Map<Vec3> direction(&channel.values[std::size_t{3} * i]);
      direction = (turn * direction).normalized();
    });
  }
  if (by.linear().determinant() >= 0) return;
  Patch patch(soup);
  for (Index face = 0; face < soup.faces.size(); ++face) patch.reverse_face(face);
  patch.apply(soup);
}

std::vector<std::optional<double>> in_parts(const Model& model, std::optional<double> length) {
  std::vector lengths(model.parts.size(), length);
  for (const Instance& instance : model.instances)
    if (const double scale = scale_of(instance.transform); length && scale > 0)
      lengths[instance.part] = *length * scale_of(model.moved) / scale;
  return lengths;
}

void keep_only_bodies(Model& model) {
  std::vector<Index> placed;
  for (const Instance& instance : model.instances) {
    if (instance.role == Role::modifier) model.note_dropped("modifiers");
    if (instance.role == Role::negative) model.note_dropped("negative volumes (not subtracted)");
    placed.push_back(instance.part);
  }
  if (as_set(placed).size() < model.parts.size()) model.note_dropped("objects outside the scene");
  std::erase_if(model.instances, [](const Instance& i) { return i.role != Role::body; });
  placed.clear();
  for (const Instance& instance : model.instances) placed.push_back(instance.part);
  placed = as_set(std::move(placed));
  for (Instance& instance : model.instances) instance.part = rank(placed, instance.part);
  model.parts =
      tabulate<Part>(count(placed), [&](Index i) { return std::move(model.parts[placed[i]]); });
}

void bake_instances(Model& model) {
  keep_only_bodies(model);
  std::vector<Index> uses_left(model.parts.size());
  double copied = 0;
  for (const Instance& instance : model.instances) {
    const Soup& soup = model.parts[instance.part].soup;
    if (++uses_left[instance.part] > 1)
      copied += std::max(soup.vertex_count(), soup.faces.corner_count());
  }
  if (copied > 0) require_room(copied, 0);

  std::vector<Part> parts = std::exchange(model.parts, {});
  for (const Instance& instance : std::exchange(model.instances, {})) {
    Part& source = parts[instance.part];
    Part part = --uses_left[instance.part] == 0 ? std::move(source) : source;
    transform(part.soup, instance.transform);
    model.instances.push_back({count(model.parts)});
    model.parts.push_back(std::move(part));
  }
}

void merge_parts(Model& model) {
  bake_instances(model);
  if (model.parts.size() <= 1) return;
  model.parts[0] = {.soup = concatenate(model.parts)};
  model.parts.resize(1);
  model.instances.resize(1);
}

}  // namespace hem

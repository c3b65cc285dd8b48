#include "hem/render/export/parts.h"

#include "hem/core/base/parallel.h"
#include "hem/core/io/fit.h"
#include "hem/core/io/source.h"

namespace hem {

std::vector<const Material*> materials_of(const Model& model, const Soup& soup) {
  std::vector<const Material*> used;
  if (const Channel* materials = soup.attributes.find(channel::material, Domain::face))
    for (const double number : materials->values)
      if (number >= 0 && number < count(model.materials))
        used.push_back(&model.materials[static_cast<Index>(number)]);
  return used;
}

std::vector<std::string> attributes_for(const Model& model, const Soup& soup,
                                        const FlattenOptions& options) {
  if (options.attributes) return *options.attributes;
  std::vector<std::string> names = usual_attributes(soup, options);
  // An asset that is kept had its reasons to leave tangents to the renderer.
  const bool has_normal_map =
      !model.source && std::ranges::any_of(materials_of(model, soup), [](const Material* material) {
        return material->texture(TextureRole::normal) != nullptr ||
               material->texture(TextureRole::bump) != nullptr;
      });
  if (options.topology < Topology::lines &&
      (has_normal_map || soup.attributes.find(channel::tangent) != nullptr))
    names.emplace_back(channel::tangent);
  return names;
}

void note_losses(Model& model, const Soup& soup, std::span<const std::string> attributes,
                 const FlattenOptions& options) {
  if (any_index(soup.vertex_count(), [&](Index v) { return !is_finite(soup.positions[v]); }))
    model.note_dropped("vertices that are not finite, with their triangles");
  if (options.topology >= Topology::lines) return;
  if (!soup.faces.all_triangles()) model.note_dropped("polygons (cut into triangles)");
  for (const Channel& channel : soup.attributes)
    if (!options.attributes && !std::ranges::contains(attributes, channel.name) &&
        channel.name != channel::material && channel.name != channel::smoothing &&
        !channel.name.starts_with(source_prefix))
      model.note_dropped(describe(channel));
}

}  // namespace hem

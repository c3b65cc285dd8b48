#include "hem/core/io/source.h"

namespace hem {

void attach(std::shared_ptr<Source> source, Model& model) {
  source->frame = model.frame;
  source->part_count = count(model.parts);
  source->instances = model.instances;
  model.source = std::move(source);
}

bool keeps_source(const Model& model, Format format) {
  const Source* source = model.source.get();
  return source != nullptr && source->format == (is_gltf(format) ? Format::glb : format) &&
         source->part_count == model.parts.size() &&
         std::ranges::equal(model.instances, source->instances,
                            [&](const Instance& now, const Instance& then) {
                              return now.part == then.part && now.role == then.role &&
                                     now.transform.isApprox(model.moved * then.transform);
                            });
}

void leave_source(Model& model) {
  if (const std::shared_ptr<const Source> source = std::exchange(model.source, {}))
    for (const std::string& feature : source->features) model.note_dropped(feature);
  keep_only_bodies(model);
  for (Part& part : model.parts)
    part.soup.attributes.remove_if([](const Channel& channel) {
      return channel.name.starts_with(source_prefix) || channel.name == channel::skin;
    });
}

}  // namespace hem

#include "hem/render/export/save.h"

#include "hem/core/io/fit.h"
#include "hem/core/io/write.h"

namespace hem {

std::vector<std::string> save_model(Model model, const Path& path, const GlbOptions& options) {
  const Format format = format_of(path);
  convert_frame(model, frame_of(format));
  if (format != Format::glb) return write_model(std::move(model), path);
  fit_to_format(model, format);
  Outputs outputs;
  write_glb(model, outputs.create(path), options);
  outputs.commit();
  return std::move(model.dropped);
}

}  // namespace hem

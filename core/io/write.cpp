#include "hem/core/io/write.h"

#include <fmt/core.h>

#include "hem/core/base/error.h"
#include "hem/core/io/codecs.h"
#include "hem/core/io/fit.h"

namespace hem {

std::vector<std::string> write_model(Model model, const Path& path) {
  const Format format = format_of(path);
  for (const Part& part : model.parts) validate(part.soup);
  fit_to_format(model, format);
  write_with_companions(path, [&](OutputFile& file, Companions& beside) {
    switch (format) {
      case Format::obj: write_obj(model, file, beside); break;
      case Format::stl: write_stl(model, file); break;
      case Format::ply: write_ply(model, file, beside); break;
      case Format::off: write_off(model, file); break;
      case Format::three_mf: write_3mf(model, file); break;
      default:
        throw Error(fmt::format("{}: use save_model to write {}", path.string(), name(format)));
    }
  });
  return std::move(model.dropped);
}

}  // namespace hem

#pragma once

#include "hem/core/io/companions.h"
#include "hem/render/export/options.h"

// The targets that are buffers and little else. Each takes a fitted model, which has one part, and
// adds what it has to leave out to `Model::dropped`. docs/export.md describes both.

namespace hem {

/// The bytes to upload, and beside them a .json with the arguments of the OpenGL calls.
void write_raw(Model& model, OutputFile& file, Companions& beside, const ExportOptions& options);

/// What three.js's BufferGeometryLoader reads.
void write_three_js(Model& model, OutputFile& file, Companions& beside,
                    const ExportOptions& options);

}  // namespace hem

#pragma once

// What becomes of a model in each format.

#include "hem/core/io/format.h"

namespace hem {

/// What to call a channel in `Model::dropped`.
std::string describe(const Channel& channel);

/// Reduces a model to what a format can hold, and lists the rest in `Model::dropped`. For STL and
/// PLY, `Model::is_text` picks the encoding. Returns whether defects may have come or gone.
bool fit_to_format(Model& model, Format format);

/// Makes a model what it will be when it has been saved and read again: fitted, and with the
/// rounding and welding of the format. Returns whether defects may have come or gone.
bool as_saved(Model& model, Format format);

/// The point from which a GPU's float32 positions are measured: zero, unless the soup lies over
/// `reach` times its size from there, which would cost precision.
Vec3 float_origin(const Soup& soup, double reach = 4);

/// The point from which a soup's positions are measured in a file. A model that still has its
/// source is written back into that, in the spaces that it has there.
Vec3 saved_origin(const Soup& soup, Format format, const Model& model);

}  // namespace hem

#pragma once

#include "hem/render/export/options.h"

// What all targets do with a part.

namespace hem {

/// The materials that a soup's faces have.
std::vector<const Material*> materials_of(const Model& model, const Soup& soup);

/// The attributes that were picked; otherwise the usual ones, with tangents if the part has some or
/// a normal map.
std::vector<std::string> attributes_for(const Model& model, const Soup& soup,
                                        const FlattenOptions& options);

/// Notes what of a soup the buffers with these attributes leave out, unless that was asked for.
void note_losses(Model& model, const Soup& soup, std::span<const std::string> attributes,
                 const FlattenOptions& options);

}  // namespace hem

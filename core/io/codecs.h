#pragma once

// One reader and one writer for each format; read.h and write.h are the way in.
//
// Readers throw Error with the line or offset and the cause. Writers take a model that has been
// through `fit_to_format`, and write all of it.

#include <string_view>

#include "hem/core/io/companions.h"
#include "hem/core/io/read.h"
#include "hem/core/io/resources.h"
#include "hem/core/soup/model.h"

namespace hem {

Model read_obj(std::string_view bytes, Resources& resources);
Model read_stl(std::string_view bytes);
Model read_ply(std::string_view bytes, Resources& resources);
Model read_off(std::string_view bytes);
Model read_gltf(std::string_view bytes, Resources& resources, const ReadOptions& options);
Model read_3mf(std::string_view bytes);

void write_obj(const Model& model, OutputFile& file, Companions& companions);
void write_stl(const Model& model, OutputFile& file);
void write_ply(const Model& model, OutputFile& file, Companions& companions);
void write_off(const Model& model, OutputFile& file);
void write_3mf(Model& model, OutputFile& file);

/// The name under which an unknown attribute is carried: its own, unless hem gives that a meaning.
std::string carried_name(const std::string& name);

/// For colours whose range a file does not state: takes them as bytes if they cannot be fractions.
void scale_byte_colors(Channel& colors);

}  // namespace hem

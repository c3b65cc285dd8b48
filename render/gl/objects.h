#pragma once

// Owners of OpenGL objects. All need a current context, from construction to destruction.

#include <glad/gl.h>

#include <memory>
#include <vector>

#include "hem/render/buffers/image.h"
#include "hem/render/buffers/live_buffers.h"
#include "hem/render/buffers/pack.h"

namespace hem::gl {

/// The name of an object, which is deleted with its last copy.
class Object {
 public:
  Object() = default;

  /// For the kinds that have a pair such as glGenBuffers and glDeleteBuffers.
  Object(PFNGLGENBUFFERSPROC generate, PFNGLDELETEBUFFERSPROC release);

  /// Takes over a program.
  explicit Object(GLuint program);

  GLuint name() const { return name_ ? *name_ : 0; }

 private:
  std::shared_ptr<GLuint> name_;
};

/// Throws Error with the compiler's log.
Object make_program(const char* vertex_shader, const char* fragment_shader);

/// An sRGB texture with mipmaps.
Object make_texture(const Image& image, bool clamped);

/// Buffers on the GPU, with each attribute at its location.
class VertexArray {
 public:
  explicit VertexArray(const PackedBuffers& buffers);
  /// As floats with 32-bit indices, which `update` needs.
  explicit VertexArray(const RenderBuffers& buffers)
      : VertexArray(pack(buffers, {.index_bits = 32})) {}

  /// From stored positions to the part's own.
  const Transform& placement() const { return placement_; }
  bool is_clockwise() const { return is_clockwise_; }
  const std::vector<DrawRange>& ranges() const { return ranges_; }
  void draw(const DrawRange& range) const;

  /// The same buffers, drawn in other ranges.
  VertexArray with(std::vector<DrawRange> ranges) const;
  /// Uploads the stretches that have changed in buffers of the same size.
  void update(const RenderBuffers& buffers, const LiveBuffers::Stale& stale);

 private:
  Object array_;
  std::vector<Object> buffers_;
  Transform placement_;
  std::vector<DrawRange> ranges_;
  std::optional<Scalar> index_type_;
  std::optional<Index> restart_;
  bool is_clockwise_;
};

}  // namespace hem::gl

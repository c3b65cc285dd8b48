#pragma once

// Owners of OpenGL objects. All need a current context, from construction to destruction.

#include <glad/gl.h>

#include <memory>
#include <vector>

#include "hem/render/buffers/image.h"
#include "hem/render/buffers/live_buffers.h"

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

/// RenderBuffers on the GPU, just as they are. Attribute 0 is the position, 1 the normal, 2 the UV
/// and 3 the colour.
class VertexArray {
 public:
  explicit VertexArray(const RenderBuffers& buffers);

  const Vec3& origin() const { return origin_; }
  const std::vector<DrawRange>& ranges() const { return ranges_; }
  void draw(const DrawRange& range) const;

  /// The same buffers, drawn in other ranges.
  VertexArray with(std::vector<DrawRange> ranges) const;
  /// Uploads the stretches that have changed in buffers of the same size.
  void update(const RenderBuffers& buffers, const LiveBuffers::Stale& stale);

 private:
  Object array_;
  std::vector<Object> buffers_;
  Vec3 origin_;
  std::vector<DrawRange> ranges_;
  std::size_t index_size_;
};

}  // namespace hem::gl

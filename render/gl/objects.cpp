#include "hem/render/gl/objects.h"

#include <algorithm>

#include "hem/core/base/error.h"

namespace hem::gl {
namespace {

const void* as_pointer(std::size_t offset) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes offsets as pointers
  return reinterpret_cast<const void*>(offset);
}

auto attributes_of(const RenderBuffers& buffers) {
  return std::array{&buffers.positions, &buffers.normals, &buffers.uvs, &buffers.colors};
}

}  // namespace

Object::Object(PFNGLGENBUFFERSPROC generate, PFNGLDELETEBUFFERSPROC release)
    : name_(new GLuint, [release](const GLuint* name) {
        release(1, name);
        delete name;
      }) {
  generate(1, name_.get());
}

Object::Object(GLuint program)
    : name_(new GLuint(program), [](const GLuint* name) {
        glDeleteProgram(*name);
        delete name;
      }) {}

Object make_program(const char* vertex_shader, const char* fragment_shader) {
  Object program(glCreateProgram());
  for (const auto& [kind, source] : {std::pair(GL_VERTEX_SHADER, vertex_shader),
                                     std::pair(GL_FRAGMENT_SHADER, fragment_shader)}) {
    const GLuint shader = glCreateShader(kind);
    glShaderSource(shader, 1, &source, nullptr);
    glCompileShader(shader);
    glAttachShader(program.name(), shader);
    glDeleteShader(shader);
  }
  glLinkProgram(program.name());
  GLint linked = 0;
  glGetProgramiv(program.name(), GL_LINK_STATUS, &linked);
  if (linked == 0) {
    std::array<char, 1024> log{};
    glGetProgramInfoLog(program.name(), log.size(), nullptr, log.data());
    throw Error(std::string("OpenGL rejected a shader: ") + log.data());
  }
  return program;
}

Object make_texture(const Image& image, bool clamped) {
  GLint largest = 0;
  glGetIntegerv(GL_MAX_TEXTURE_SIZE, &largest);
  if (std::max(image.width, image.height) > largest)
    return make_texture(
        resized(image, std::min(image.width, largest), std::min(image.height, largest)), clamped);
  Object texture(glGenTextures, glDeleteTextures);
  glBindTexture(GL_TEXTURE_2D, texture.name());
  glTexImage2D(GL_TEXTURE_2D, 0, GL_SRGB8_ALPHA8, image.width, image.height, 0, GL_RGBA,
               GL_UNSIGNED_BYTE, image.pixels.data());
  glGenerateMipmap(GL_TEXTURE_2D);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
  for (const GLenum axis : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T})
    glTexParameteri(GL_TEXTURE_2D, axis, clamped ? GL_CLAMP_TO_EDGE : GL_REPEAT);
  return texture;
}

VertexArray::VertexArray(const PackedBuffers& buffers)
    : array_(glGenVertexArrays, glDeleteVertexArrays),
      placement_(Eigen::Translation3d(buffers.origin) * Eigen::Scaling(buffers.scale)),
      ranges_(buffers.ranges),
      restart_(buffers.restart),
      is_clockwise_(buffers.is_clockwise) {
  glBindVertexArray(array_.name());
  const auto upload = [&](GLenum target, const std::vector<char>& bytes) {
    glBindBuffer(target, buffers_.emplace_back(glGenBuffers, glDeleteBuffers).name());
    glBufferData(target, std::ssize(bytes), bytes.data(), GL_STATIC_DRAW);
  };
  for (const PackedBuffers::Attribute& attribute : buffers.attributes) {
    const PackedBuffers::Array& array = buffers.arrays[attribute.array];
    if (attribute.offset == 0) upload(GL_ARRAY_BUFFER, array.bytes);
    glVertexAttribPointer(attribute.location, static_cast<GLint>(attribute.width),
                          gl_type(attribute.type), attribute.is_normalized ? GL_TRUE : GL_FALSE,
                          static_cast<GLsizei>(array.stride), as_pointer(attribute.offset));
    glEnableVertexAttribArray(attribute.location);
  }
  upload(GL_ELEMENT_ARRAY_BUFFER, buffers.indices);
  if (!buffers.indices.empty()) index_type_ = buffers.index_type;
}

VertexArray VertexArray::with(std::vector<DrawRange> ranges) const {
  VertexArray other = *this;
  other.ranges_ = std::move(ranges);
  return other;
}

void VertexArray::update(const RenderBuffers& buffers, const LiveBuffers::Stale& stale) {
  ranges_ = buffers.ranges;
  auto buffer = buffers_.begin();
  const auto upload = [&](const void* data, std::size_t stride,
                          std::span<const LiveBuffers::Stretch> stretches) {
    glBindBuffer(GL_COPY_WRITE_BUFFER, (buffer++)->name());
    for (const auto [first, size] : stretches)
      glBufferSubData(GL_COPY_WRITE_BUFFER, static_cast<GLintptr>(stride * first),
                      static_cast<GLsizeiptr>(stride * size),
                      static_cast<const char*>(data) + stride * first);
  };
  for (const std::vector<float>* values : attributes_of(buffers))
    if (!values->empty())
      upload(values->data(), sizeof(float) * values->size() / buffers.vertex_count(),
             stale.vertices);
  upload(buffers.indices.data(), sizeof(Index), stale.indices);
}

void VertexArray::draw(const DrawRange& range) const {
  glBindVertexArray(array_.name());
  glVertexAttrib2f(2, 0, 0);  // what absent attributes read as
  glVertexAttrib4f(3, 1, 1, 1, 1);
  const auto mode = static_cast<GLenum>(gl_mode(range.primitive));
  const auto size = static_cast<GLsizei>(range.size);
  if (!index_type_) return glDrawArrays(mode, static_cast<GLint>(range.first), size);
  if (restart_) {
    glEnable(GL_PRIMITIVE_RESTART);
    glPrimitiveRestartIndex(*restart_);
  }
  glDrawElements(mode, size, gl_type(*index_type_),
                 as_pointer(size_of(*index_type_) * range.first));
  glDisable(GL_PRIMITIVE_RESTART);
}

}  // namespace hem::gl

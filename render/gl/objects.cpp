#include "hem/render/gl/objects.h"

#include <algorithm>

#include "hem/core/base/error.h"

namespace hem::gl {
namespace {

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

VertexArray::VertexArray(const RenderBuffers& buffers)
    : array_(glGenVertexArrays, glDeleteVertexArrays),
      origin_(buffers.origin),
      ranges_(buffers.ranges),
      index_size_(buffers.index_size()) {
  glBindVertexArray(array_.name());
  const auto upload = [&](GLenum target, const void* data, std::size_t bytes) {
    glBindBuffer(target, buffers_.emplace_back(glGenBuffers, glDeleteBuffers).name());
    glBufferData(target, static_cast<GLsizeiptr>(bytes), data, GL_STATIC_DRAW);
  };
  const auto attributes = attributes_of(buffers);
  for (GLuint location = 0; location < attributes.size(); ++location) {
    const std::vector<float>& values = *attributes[location];
    if (values.empty()) continue;
    upload(GL_ARRAY_BUFFER, values.data(), sizeof(float) * values.size());
    glVertexAttribPointer(location, static_cast<GLint>(values.size() / buffers.vertex_count()),
                          GL_FLOAT, GL_FALSE, 0, nullptr);
    glEnableVertexAttribArray(location);
  }
  upload(GL_ELEMENT_ARRAY_BUFFER, buffers.index_data(), index_size_ * buffers.index_count());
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
  upload(buffers.index_data(), index_size_, stale.indices);
}

void VertexArray::draw(const DrawRange& range) const {
  constexpr std::array<GLenum, 3> modes{GL_TRIANGLES, GL_LINES, GL_POINTS};
  glBindVertexArray(array_.name());
  glVertexAttrib2f(2, 0, 0);  // what absent attributes read as
  glVertexAttrib4f(3, 1, 1, 1, 1);
  // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes the offset as a pointer
  const auto* offset = reinterpret_cast<const void*>(index_size_ * range.first);
  glDrawElements(modes[static_cast<std::size_t>(range.primitive)], static_cast<GLsizei>(range.size),
                 index_size_ == 2 ? GL_UNSIGNED_SHORT : GL_UNSIGNED_INT, offset);
}

}  // namespace hem::gl

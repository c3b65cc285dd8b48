#include "hem/render/gl/offscreen.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <fmt/core.h>

#include <algorithm>

#include "hem/core/base/error.h"
#include "hem/render/gl/objects.h"

namespace hem::gl {
namespace {

class Context {
 public:
  Context()
      : display_(
            eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, nullptr)) {
    constexpr std::array<EGLint, 7> wanted{EGL_CONTEXT_MAJOR_VERSION,
                                           3,
                                           EGL_CONTEXT_MINOR_VERSION,
                                           3,
                                           EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                           EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                           EGL_NONE};
    if (eglInitialize(display_, nullptr, nullptr) == EGL_TRUE &&
        eglBindAPI(EGL_OPENGL_API) == EGL_TRUE)
      context_ = eglCreateContext(display_, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, wanted.data());
    if (context_ == EGL_NO_CONTEXT ||
        eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, context_) != EGL_TRUE ||
        gladLoadGL(eglGetProcAddress) == 0)
      throw Error(fmt::format(
          "EGL offers no OpenGL 3.3 without a display (error {:#x}); are Mesa's drivers installed?",
          eglGetError()));
  }

  ~Context() {
    eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglDestroyContext(display_, context_);
  }

  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;

 private:
  EGLDisplay display_;
  EGLContext context_ = EGL_NO_CONTEXT;
};

/// Colour and depth, bound for drawing once made.
class Framebuffer {
 public:
  Framebuffer(int width, int height, int samples) {
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, frame_.name());
    const auto attach = [&](const Object& buffer, GLenum format, GLenum attachment) {
      glBindRenderbuffer(GL_RENDERBUFFER, buffer.name());
      glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, width, height);
      glFramebufferRenderbuffer(GL_DRAW_FRAMEBUFFER, attachment, GL_RENDERBUFFER, buffer.name());
    };
    attach(color_, GL_RGBA8, GL_COLOR_ATTACHMENT0);
    attach(depth_, GL_DEPTH_COMPONENT24, GL_DEPTH_ATTACHMENT);
    if (glCheckFramebufferStatus(GL_DRAW_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
      throw Error(fmt::format("OpenGL cannot draw a picture of {} x {} pixels", width, height));
  }

  void bind_for_reading() const { glBindFramebuffer(GL_READ_FRAMEBUFFER, frame_.name()); }

 private:
  Object frame_{glGenFramebuffers, glDeleteFramebuffers};
  Object color_{glGenRenderbuffers, glDeleteRenderbuffers};
  Object depth_{glGenRenderbuffers, glDeleteRenderbuffers};
};

}  // namespace

Image draw_offscreen(int width, int height, const std::function<void()>& draw) {
  const Context context;
  const Framebuffer sampled(width, height, 4);
  draw();
  sampled.bind_for_reading();
  const Framebuffer resolved(width, height, 0);
  glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
  resolved.bind_for_reading();
  const auto stride = static_cast<std::size_t>(width);
  Image image{width, height, std::vector<Image::Pixel>(stride * static_cast<std::size_t>(height))};
  for (int row = 0; row < height; ++row)  // OpenGL counts rows from the bottom
    glReadPixels(0, height - 1 - row, width, 1, GL_RGBA, GL_UNSIGNED_BYTE,
                 &image.pixels[stride * static_cast<std::size_t>(row)]);
  if (const GLenum error = glGetError(); error != GL_NO_ERROR)
    throw Error(fmt::format("OpenGL failed with error {:#x}", error));
  return image;
}

}  // namespace hem::gl

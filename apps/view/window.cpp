#include "hem/apps/view/window.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <fmt/core.h>

#include "hem/apps/cli/console.h"
#include "hem/core/base/error.h"
#include "hem/core/base/strings.h"

namespace hem::view {
namespace {

/// A GLFW window with a current OpenGL 3.3 core context.
class Window {
 public:
  Window(int width, int height) {
    if (glfwInit() == GLFW_TRUE) {
      glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
      glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
      glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
      glfwWindowHint(GLFW_SAMPLES, 4);
      handle_ = glfwCreateWindow(width, height, "hem", nullptr, nullptr);
    }
    if (handle_ == nullptr) {
      const char* cause = nullptr;
      glfwGetError(&cause);
      throw Error(fmt::format("cannot open a window ({}); 'hem render' needs no display",
                              cause != nullptr ? cause : "unknown cause"));
    }
    glfwMakeContextCurrent(handle_);
    glfwSwapInterval(1);
    gladLoadGL(glfwGetProcAddress);
  }

  ~Window() { glfwTerminate(); }
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;

  GLFWwindow* get() const { return handle_; }

 private:
  GLFWwindow* handle_ = nullptr;
};

class Viewer {
 public:
  Viewer(const Path& file, const Settings& settings)
      : settings_(settings),
        scene_(open_scene(file, settings)),
        window_(settings.size[0], settings.size[1]),
        renderer_(scene_.model, scene_.defects, settings.flatten) {
    set_title(file);
    GLFWwindow* window = window_.get();
    glfwSetWindowUserPointer(window, this);
    glfwSetWindowRefreshCallback(window, [](GLFWwindow* w) { of(w).is_stale_ = true; });
    glfwSetFramebufferSizeCallback(window, [](GLFWwindow* w, int, int) { of(w).is_stale_ = true; });
    glfwSetCursorPosCallback(window,
                             [](GLFWwindow* w, double x, double y) { of(w).move_to({x, y}); });
    glfwSetMouseButtonCallback(window, [](GLFWwindow* w, int, int, int) {
      glfwGetCursorPos(w, &of(w).cursor_.x(), &of(w).cursor_.y());
    });
    glfwSetScrollCallback(window, [](GLFWwindow* w, double, double steps) {
      of(w).camera().zoom(std::pow(1.15, steps));
    });
    glfwSetKeyCallback(window, [](GLFWwindow* w, int key, int, int action, int) {
      if (key == GLFW_KEY_ESCAPE && action == GLFW_PRESS) of(w).type('q');
    });
    glfwSetCharCallback(window, [](GLFWwindow* w, unsigned code) {
      of(w).type(code < 128 ? to_lower(static_cast<char>(code)) : ' ');
    });
    glfwSetDropCallback(window,
                        [](GLFWwindow* w, int, const char** files) { of(w).dropped_ = files[0]; });
  }

  void run() {
    for (; glfwWindowShouldClose(window_.get()) == 0; glfwWaitEvents()) {
      if (!dropped_.empty()) cli::run_guarded([&] { return open(std::exchange(dropped_, {})), 0; });
      int width = 0;
      int height = 0;
      glfwGetFramebufferSize(window_.get(), &width, &height);
      if (!std::exchange(is_stale_, false) || width == 0 || height == 0) continue;
      renderer_.draw(scene_.camera, settings_.style, width, height);
      glfwSwapBuffers(window_.get());
    }
  }

 private:
  static Viewer& of(GLFWwindow* window) {
    return *static_cast<Viewer*>(glfwGetWindowUserPointer(window));
  }

  /// The camera, to change.
  gl::Camera& camera() {
    is_stale_ = true;
    return scene_.camera;
  }

  Vec2 size() const {
    int width = 0;
    int height = 0;
    glfwGetWindowSize(window_.get(), &width, &height);
    return Vec2(width, height).cwiseMax(1);
  }

  void open(const Path& file) {
    scene_ = open_scene(file, settings_);
    renderer_ = gl::Renderer(scene_.model, scene_.defects, settings_.flatten);
    set_title(file);
    type('f');
  }

  void set_title(const Path& file) {
    const std::string title =
        file.empty()
            ? "hem: drop a model here"
            : fmt::format("hem: {}: {}", printable(file.filename().string()),
                          scene_.defects.empty() ? "no defects" : scene_.defects.summary());
    glfwSetWindowTitle(window_.get(), title.c_str());
  }

  void move_to(const Vec2& cursor) {
    const Vec2 drag = (cursor - std::exchange(cursor_, cursor)) / size().y();
    const auto holds = [&](int button) {
      return glfwGetMouseButton(window_.get(), button) == GLFW_PRESS;
    };
    const bool shift = glfwGetKey(window_.get(), GLFW_KEY_LEFT_SHIFT) == GLFW_PRESS ||
                       glfwGetKey(window_.get(), GLFW_KEY_RIGHT_SHIFT) == GLFW_PRESS;
    if (holds(GLFW_MOUSE_BUTTON_RIGHT) || holds(GLFW_MOUSE_BUTTON_MIDDLE) ||
        (shift && holds(GLFW_MOUSE_BUTTON_LEFT))) {
      camera().pan(drag.x(), -drag.y());
    } else if (holds(GLFW_MOUSE_BUTTON_LEFT)) {
      camera().orbit(-250 * drag.x(), 250 * drag.y());
    }
  }

  void type(char letter) {
    gl::Style& style = settings_.style;
    is_stale_ = true;
    switch (letter) {
      case 'f': camera().fit(size().x() / size().y()); break;
      case 'w': style.wireframe = !style.wireframe; break;
      case 'd': style.defects = !style.defects; break;
      case 'm': style.materials = !style.materials; break;
      case 'b':
        style.back_faces = static_cast<gl::BackFaces>((static_cast<int>(style.back_faces) + 1) % 3);
        break;
      case 'q': glfwSetWindowShouldClose(window_.get(), GLFW_TRUE); break;
      default: break;
    }
  }

  Settings settings_;
  Scene scene_;
  Window window_;
  gl::Renderer renderer_;
  Vec2 cursor_ = Vec2::Zero();
  Path dropped_;
  bool is_stale_ = true;
};

}  // namespace

void show(const Path& file, const Settings& settings) {
  Viewer viewer(file, settings);
  fmt::print(stderr, "{}\n", controls);
  viewer.run();
}

}  // namespace hem::view

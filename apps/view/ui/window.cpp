#include "hem/apps/view/ui/window.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <backends/imgui_impl_glfw.h>
#include <backends/imgui_impl_opengl3.h>
#include <fmt/format.h>

#include "hem/apps/cli/console.h"
#include "hem/apps/view/ui/dialogs.h"
#include "hem/apps/view/ui/events.h"
#include "hem/apps/view/ui/panels.h"
#include "hem/apps/view/ui/theme.h"

#include "hem/core/base/strings.h"
#include "hem/render/gl/renderer.h"

namespace hem::view {
namespace {

/// A GLFW window with a current OpenGL 3.3 core context, and ImGui on it.
class Window {
 public:
  Window(int width, int height) {
    if (glfwInit() == GLFW_TRUE) {
      glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
      glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
      glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
      glfwWindowHint(GLFW_SAMPLES, 4);
      glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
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
    float scale = 1;
    glfwGetWindowContentScale(handle_, &scale, nullptr);
    ImGui::CreateContext();
    apply_theme(std::max(scale, 1.F));
    ImGui_ImplGlfw_InitForOpenGL(handle_, false);
    ImGui_ImplOpenGL3_Init("#version 330 core");
  }
  ~Window() {
    ImGui_ImplOpenGL3_Shutdown();
    ImGui_ImplGlfw_Shutdown();
    ImGui::DestroyContext();
    glfwTerminate();
  }
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;

  GLFWwindow* get() const { return handle_; }

 private:
  GLFWwindow* handle_ = nullptr;
};

Pen pen_of(Layer layer) {
  switch (layer) {
    case Layer::insights: return {.areas = 0.7F, .points = 6};
    case Layer::defects: return defect_pen;
    case Layer::focus: return {.hidden = 0.9F, .areas = 0.6F, .spread = 2, .points = 14};
    case Layer::selection: return {.hidden = 0.15F, .points = 9};
    case Layer::hover: return {.areas = 0.25F, .points = 11};
    default: return {.hidden = 0.15F};
  }
}

/// The editor in a window.
class Shell {
 public:
  explicit Shell(const Settings& settings)
      : window_(settings.size[0], settings.size[1]),
        editor_(settings),
        controls_(editor_),
        events_(window_.get(), editor_, controls_) {}

  void run(const Path& file) {
    if (!file.empty()) editor_.open(file);
    bool is_first_file = !file.empty();
    // ImGui needs a few frames to settle. After those, nothing is drawn until something happens.
    for (int frames_due = 0; !editor_.is_over;) {
      if (events_.are_waiting() || editor_.is_restless()) frames_due = 4;
      if (frames_due > 0) {
        draw_frame();
        --frames_due;
      }
      if (!editor_.session.is_busy() && std::exchange(is_first_file, false) &&
          editor_.summary.file.empty())
        throw Error(editor_.status.text);
      if (events_.are_waiting())
        glfwPollEvents();
      else if (frames_due > 0)
        glfwWaitEventsTimeout(editor_.session.is_busy() || !editor_.review.is_current() ? 0.03
                                                                                        : 0.001);
      else
        glfwWaitEvents();
    }
  }

  std::unique_ptr<Workspace> release() { return editor_.session.release(); }

 private:
  void draw_frame() {
    ImGui_ImplOpenGL3_NewFrame();
    ImGui_ImplGlfw_NewFrame();
    events_.deal(picture_);
    ImGui::NewFrame();
    lay_out();
    editor_.tick();
    update_renderer();
    draw_guides();
    ImGui::Render();

    const ImGuiIO& io = ImGui::GetIO();
    const auto pixels = [&](double length) {
      return static_cast<int>(length * io.DisplayFramebufferScale.y);
    };
    Style style = editor_.settings.style;
    style.vertices = style.wireframe && editor_.summary.mode == edit::Element::vertex;
    renderer_.draw(editor_.lens.camera, style,
                   {pixels(picture_.min().x()), pixels(io.DisplaySize.y - picture_.max().y()),
                    pixels(picture_.sizes().x()), pixels(picture_.sizes().y())});
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
    glfwSwapBuffers(window_.get());
    update_title();
  }

  void lay_out() {
    const ImVec2 size = ImGui::GetIO().DisplaySize;
    const float top = ImGui::GetFrameHeight();
    const float bottom = size.y - em(1.6F);
    const float toolbar = top + em(2);
    // A small window is all picture.
    const bool has_panels = size.x > em(46);
    const float left = has_panels ? em(17.5F) : 0;
    const float right = size.x - (has_panels ? em(15) : 0);
    const auto panel = [&](const char* id, ImVec2 from, ImVec2 to, float padding,
                           void (*draw)(Editor&)) {
      ImGui::SetNextWindowPos(from);
      ImGui::SetNextWindowSize({to.x - from.x, to.y - from.y});
      ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {em(0.6F), em(padding)});
      ImGui::PushStyleVar(ImGuiStyleVar_WindowMinSize, {1, 1});
      ImGui::Begin(id, nullptr,
                   ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove |
                       ImGuiWindowFlags_NoScrollWithMouse | ImGuiWindowFlags_NoBringToFrontOnFocus);
      ImGui::PopStyleVar(2);
      draw(editor_);
      ImGui::End();
    };
    if (ImGui::BeginMainMenuBar()) {
      draw_menus(editor_);
      ImGui::EndMainMenuBar();
    }
    if (has_panels) {
      panel("defects", {0, top}, {left, bottom}, 0.5F, draw_defects);
      panel("sidebar", {right, top}, {size.x, bottom}, 0.5F, draw_sidebar);
    }
    panel("toolbar", {left, top}, {right, toolbar}, 0.35F, draw_toolbar);
    panel("status", {0, bottom}, size, 0.25F, draw_status);
    dialogs_.draw(editor_);
    picture_ = {Vec2(left, toolbar), Vec2(right, std::max(bottom, toolbar + 1))};
    editor_.lens.size = picture_.sizes().cwiseMax(1);
  }

  /// What lies flat on the picture: the box, the locked axis, and a word of welcome.
  void draw_guides() const {
    ImDrawList& list = *ImGui::GetBackgroundDrawList();
    const auto at = [&](const Vec2& pixel) {
      return ImVec2(static_cast<float>(pixel.x() + picture_.min().x()),
                    static_cast<float>(pixel.y() + picture_.min().y()));
    };
    const Lens& lens = editor_.lens;
    if (const auto box = controls_.box()) {
      list.AddRectFilled(at(box->min()), at(box->max()), IM_COL32(140, 190, 255, 40));
      list.AddRect(at(box->min()), at(box->max()), IM_COL32(140, 190, 255, 220));
    }
    if (const std::optional<Ray> guide = editor_.tool ? editor_.tool->guide() : std::nullopt) {
      constexpr std::array colors{IM_COL32(255, 90, 90, 200), IM_COL32(120, 220, 90, 200),
                                  IM_COL32(90, 150, 255, 200), IM_COL32(255, 255, 255, 140)};
      const Vec2 centre = lens.pixel_of(guide->from);
      const Vec2 reach =
          lens.size.norm() *
          (lens.pixel_of(guide->from + lens.pixel_length(guide->from) * guide->along) - centre)
              .normalized();
      list.AddLine(at(centre - reach), at(centre + reach), colors[editor_.tool->axis().value_or(3)],
                   em(0.08F));
    }
    if (editor_.summary.file.empty() && !editor_.session.is_busy()) {
      const char* welcome = "Drop a model here, or press Ctrl+O";
      list.AddText(at((lens.size - Vec2(ImGui::CalcTextSize(welcome).x, 0)) / 2),
                   ImGui::GetColorU32(dim_color), welcome);
    }
  }

  void update_renderer() {
    Workspace* workspace = editor_.session.workspace();
    if (workspace == nullptr) return;
    Editor::News news = editor_.take_news();
    if (news.is_new_file) renderer_ = gl::Renderer(workspace->document.outline());
    const Settings& settings = editor_.settings;
    const bool is_new_form = topology_ != settings.flatten.topology;
    topology_ = settings.flatten.topology;
    for (Index part = 0; is_new_form && part < workspace->document.part_count(); ++part)
      news.parts.insert(part);
    for (const Index part : news.parts) {
      // Only plain triangles can follow edits in place. Other forms are made anew.
      if (topology_ == Topology::triangles)
        renderer_.show(part, workspace->buffers[part]);
      else
        renderer_.show(part, workspace->document.body(part).to_soup(), settings.flatten, {});
    }
    for (const auto& [layer, by_part] : news.layers) {
      renderer_.clear(static_cast<int>(layer));
      for (const auto& [part, marks] : by_part)
        renderer_.mark(static_cast<int>(layer), part, marks, pen_of(layer));
    }
  }

  void update_title() {
    const Summary& summary = editor_.summary;
    const std::string title =
        summary.file.empty() ? "hem"
                             : fmt::format("hem: {}{}", printable(summary.file.filename().string()),
                                           summary.is_modified ? " *" : "");
    if (std::exchange(title_, title) != title) glfwSetWindowTitle(window_.get(), title.c_str());
  }

  Window window_;
  Editor editor_;
  Controls controls_;
  Events events_;
  Dialogs dialogs_;
  gl::Renderer renderer_{Model{}};
  Eigen::AlignedBox2d picture_{Vec2(0, 0), Vec2(1, 1)};
  Topology topology_ = Topology::triangles;  // that is on show
  std::string title_;
};

}  // namespace

void show(const Path& file, const Settings& settings) {
  auto shell = std::make_unique<Shell>(settings);
  try {
    shell->run(file);
  } catch (...) {
    const std::unique_ptr<Workspace> workspace = shell->release();
    shell.reset();  // saving may need its memory
    if (workspace->is_modified())
      cli::warn("the unsaved changes are in " + workspace->rescue().string());
    throw;
  }
}

}  // namespace hem::view

#include "hem/render/gl/renderer.h"

#include <map>

#include "hem/render/buffers/overlays.h"
#include "hem/render/gl/shaders.h"

namespace hem::gl {
namespace {

/// Lines with more ends than this stay thin: wide ones would blot each other out, and take long.
constexpr Index most_wide_ends = 40'000;

double mean_length(const RenderBuffers& buffers, const DrawRange& lines) {
  const auto end_at = [&](Index at) {
    return Eigen::Vector3f(&buffers.positions[std::size_t{3} * buffers.index(at)]);
  };
  double total = 0;
  Index number = 0;
  for (Index at = lines.first; at < lines.first + lines.size; at += 2)
    if (const double length = (end_at(at + 1) - end_at(at)).norm(); std::isnormal(length)) {
      total += length;
      ++number;
    }
  return total / std::max<Index>(number, 1);
}

}  // namespace

/// The drawing of one picture.
class Renderer::Frame {
 public:
  Frame(const Renderer& renderer, const Camera& camera, const Style& style,
        const Viewport& viewport)
      : renderer_(renderer),
        style_(style),
        view_(camera.view()),
        size_(viewport.width, viewport.height) {
    glViewport(viewport.x, viewport.y, viewport.width, viewport.height);
    glDepthMask(GL_TRUE);
    glClearColor(0.16F, 0.17F, 0.2F, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LEQUAL);
    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);

    glUseProgram(renderer.program_.name());
    const Eigen::Matrix4f projection = camera.projection(size_.x() / size_.y()).cast<float>();
    glUniformMatrix4fv(uniform("projection"), 1, GL_FALSE, projection.data());
    pixels_per_unit_ = projection(1, 1) * size_.y() / 2;
  }

  void draw() {
    draw_surfaces(false, 0);
    glDepthMask(GL_FALSE);
    draw_surfaces(true, 0);
    if (style_.wireframe || style_.vertices || !renderer_.layers_.empty()) make_room_for_overlays();
    glDisable(GL_CULL_FACE);
    for (const Instance& instance : renderer_.instances_)
      if (const std::optional<Shape>& shape = renderer_.shapes_[instance.part])
        draw_mesh_lines(instance, *shape);
    for (const auto& [number, layer] : renderer_.layers_)
      if (style_.defects || number != defect_layer) draw_layer(layer);
  }

 private:
  GLint uniform(const char* name) const {
    return glGetUniformLocation(renderer_.program_.name(), name);
  }

  /// Sets the matrices. They are multiplied as doubles, so models far from the origin hold still.
  void place(const Instance& instance, const VertexArray& array) const {
    const Transform to_eye = view_ * instance.transform * array.placement();
    const Eigen::Matrix4f matrix = to_eye.matrix().cast<float>();
    const Eigen::Matrix3f for_normals =
        to_eye.linear().inverse().transpose().normalized().cast<float>();
    glUniformMatrix4fv(uniform("to_eye"), 1, GL_FALSE, matrix.data());
    glUniformMatrix3fv(uniform("normal_to_eye"), 1, GL_FALSE, for_normals.data());
    glFrontFace((instance.transform.linear().determinant() < 0) != array.is_clockwise() ? GL_CW
                                                                                        : GL_CCW);
  }

  void use(const Paint& paint, const Eigen::Vector4f& color, AlphaMode alpha_mode) const {
    const Texture map = paint.look.color_map.value_or(Texture{});
    Eigen::Vector4f uv_transform;
    uv_transform << map.scale.cast<float>(), offset_from_top(map).cast<float>();
    const Eigen::Vector3f emission =
        paint.look.emission.cast<float>() * (paint.look.emission_map ? 0 : 1);
    glBindTexture(GL_TEXTURE_2D, paint.texture.name());
    glUniform4fv(uniform("uv_transform"), 1, uv_transform.data());
    glUniform4fv(uniform("base_color"), 1, color.data());
    glUniform3fv(uniform("emission"), 1, emission.data());
    glUniform1i(uniform("alpha_mode"), static_cast<GLint>(alpha_mode));
  }

  /// Pushes the depths of steep faces back, so that lines on them stay whole. Doing so while
  /// colouring would let back faces show along the outline.
  void make_room_for_overlays() const {
    glDepthMask(GL_TRUE);
    glClear(GL_DEPTH_BUFFER_BIT);
    glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
    draw_surfaces(false, 1);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    glDepthMask(GL_FALSE);
  }

  void draw_surfaces(bool translucent, float slope_offset) const {
    glEnable(GL_CULL_FACE);
    glEnable(GL_POLYGON_OFFSET_FILL);
    glUniform2f(uniform("nudge"), 0, 0);
    glUniform1f(uniform("lift"), 0);
    set_point_size(Pen{}.points);
    for (const Instance& instance : renderer_.instances_) {
      if (!renderer_.shapes_[instance.part]) continue;
      const Shape& shape = *renderer_.shapes_[instance.part];
      place(instance, shape.surface);
      for (const DrawRange& range : shape.surface.ranges()) {
        const bool has_paint = style_.materials && range.material < renderer_.paints_.size();
        const Paint& paint = has_paint ? renderer_.paints_[range.material] : renderer_.plain_;
        const Appearance& look = paint.look;
        if ((look.alpha_mode == AlphaMode::blend) != translucent) continue;
        const Vec3 color = has_paint || shape.has_colors ? look.color : Vec3(0.62, 0.64, 0.68);
        use(paint, Eigen::Vector4d(color.x(), color.y(), color.z(), look.opacity).cast<float>(),
            look.alpha_mode);
        glUniform1i(uniform("is_lit"), has_area(range.primitive) ? 1 : 0);
        glUniform1i(uniform("warns_of_backs"),
                    style_.back_faces == BackFaces::warn && !paint.is_double_sided ? 1 : 0);
        glUniform1i(uniform("is_point"), range.primitive == Primitive::points ? 1 : 0);
        draw_with_fronts_winning(shape.surface, range, slope_offset);
      }
    }
    glDisable(GL_POLYGON_OFFSET_FILL);
  }

  /// Where a face has a twin on its back, the one that faces the viewer must be seen.
  void draw_with_fronts_winning(const VertexArray& array, const DrawRange& range,
                                float slope_offset) const {
    const auto draw_side = [&](GLenum culled, float offset) {
      glCullFace(culled);
      glPolygonOffset(slope_offset, offset);
      array.draw(range);
    };
    if (style_.back_faces != BackFaces::cull && has_area(range.primitive)) draw_side(GL_FRONT, 8);
    draw_side(GL_BACK, 1);
  }

  void set_point_size(float pixels) const {
    glPointSize(pixels * std::max(1.F, static_cast<float>(size_.y()) / 700));
  }

  /// Edges and vertices, which fade where they lie only a few pixels apart.
  void draw_mesh_lines(const Instance& instance, const Shape& shape) const {
    const double spacing =
        shape.edge_length * scale_of(view_ * instance.transform) * pixels_per_unit_;
    const auto fade_below = [&](double pixels) {
      glUniform1f(uniform("fade_depth"), static_cast<float>(spacing / pixels));
    };
    if (style_.wireframe) {
      fade_below(9);
      draw_overlay(instance, shape.edges, {.spread = 0}, {0.01F, 0.01F, 0.015F, 0.6F});
    }
    if (style_.vertices) {
      std::vector<DrawRange> dots = shape.surface.ranges();
      for (DrawRange& range : dots) range.primitive = Primitive::points;
      fade_below(24);
      draw_overlay(instance, shape.surface.with(std::move(dots)), {.points = 4}, {0, 0, 0, 1});
    }
    glUniform1f(uniform("fade_depth"), 0);
  }

  void draw_layer(const Layer& layer) const {
    for (const Instance& instance : renderer_.instances_) {
      const auto marks = layer.by_part.find(instance.part);
      if (marks == layer.by_part.end()) continue;
      Pen faint = layer.pen;
      faint.spread = faint.hidden < 0.5F ? 0 : faint.spread;
      glDepthFunc(GL_GREATER);
      if (faint.hidden > 0) draw_overlay(instance, marks->second, faint, {1, 1, 1, faint.hidden});
      glDepthFunc(GL_LEQUAL);
      draw_overlay(instance, marks->second, layer.pen, {1, 1, 1, 1});
    }
  }

  /// Wide lines are thin ones side by side; core OpenGL promises no others.
  void draw_overlay(const Instance& instance, const VertexArray& array, const Pen& pen,
                    const Eigen::Vector4f& color) const {
    glUniform1i(uniform("is_lit"), 0);
    set_point_size(pen.points);
    place(instance, array);
    for (const DrawRange& range : array.ranges()) {
      const bool is_area = has_area(range.primitive);
      const bool is_point = range.primitive == Primitive::points;
      use(renderer_.plain_, color.cwiseProduct(Eigen::Vector4f(1, 1, 1, is_area ? pen.areas : 1)),
          AlphaMode::blend);
      glUniform1i(uniform("is_point"), is_point ? 1 : 0);
      const int spread = range.primitive == Primitive::lines ? pen.spread : 0;
      glUniform1f(uniform("lift"), is_point || spread > 0 ? 3e-3F : 1e-4F);
      const int reach = range.size < most_wide_ends ? spread : 0;
      for (int x = -reach; x <= reach; ++x)
        for (int y = -reach; y <= reach; ++y) {
          const Eigen::Vector2f nudge = (1.5 * Vec2(x, y)).cwiseQuotient(size_).cast<float>();
          glUniform2fv(uniform("nudge"), 1, nudge.data());
          array.draw(range);
        }
    }
  }

  const Renderer& renderer_;
  const Style& style_;
  Transform view_;
  Vec2 size_;
  double pixels_per_unit_;  // at a depth of 1
};

Renderer::Renderer(const Model& model)
    : program_(make_program(shaders::vertex, shaders::fragment)),
      plain_{{}, make_texture({1, 1, {{255, 255, 255, 255}}}, false)},
      shapes_(model.parts.size()),
      instances_(model.instances) {
  Appearances appearances;
  std::map<std::pair<const std::string*, bool>, Object> textures;
  for (const Material& material : model.materials) {
    Paint& paint = paints_.emplace_back(
        Paint{appearances.of(material), plain_.texture, material.double_sided});
    const std::optional<Texture>& map = paint.look.color_map;
    if (!map) continue;
    const auto [entry, is_new] =
        textures.try_emplace({map->bytes.get(), map->clamped}, plain_.texture);
    if (const std::optional<Image> image = is_new ? decode_image(*map->bytes) : std::nullopt)
      entry->second = make_texture(*image, map->clamped);
    paint.texture = entry->second;
  }
}

Renderer::Renderer(const Model& model, const Defects& defects, const FlattenOptions& options,
                   const Layout& layout)
    : Renderer(model) {
  const std::vector<RenderBuffers> marks = defect_marks(model, defects);
  for (Index i = 0; i < count(model.parts); ++i) {
    show(i, model.parts[i].soup, options, layout);
    mark(defect_layer, i, marks[i], defect_pen);
  }
}

void Renderer::show(Index part, const Soup& soup, const FlattenOptions& options,
                    const Layout& layout) {
  const RenderBuffers buffers = flatten(soup, options);
  const RenderBuffers edges = wireframe(soup);
  shapes_[part] = {VertexArray(pack(buffers, layout)), VertexArray(edges),
                   mean_length(edges, edges.ranges[0]), !buffers.colors.empty(), false};
}

void Renderer::show(Index part, LiveBuffers& live) {
  const RenderBuffers& buffers = live.buffers();
  const LiveBuffers::Stale stale = live.take_stale();
  const bool is_new = stale.is_all || !shapes_[part] || !shapes_[part]->is_live;
  VertexArray surface = is_new ? VertexArray(buffers) : shapes_[part]->surface;
  if (!is_new) surface.update(buffers, stale);
  const double edge_length =
      is_new ? mean_length(buffers, live.edges()) : shapes_[part]->edge_length;
  shapes_[part] = {surface, surface.with({live.edges()}), edge_length, !buffers.colors.empty(),
                   true};
}

void Renderer::mark(int layer, Index part, const RenderBuffers& marks, const Pen& pen) {
  if (layers_.contains(layer)) layers_[layer].by_part.erase(part);
  if (marks.ranges.empty()) return;
  layers_[layer].pen = pen;
  layers_[layer].by_part.emplace(part, marks);
}

void Renderer::draw(const Camera& camera, const Style& style, const Viewport& viewport) const {
  Frame(*this, camera, style, viewport).draw();
}

}  // namespace hem::gl

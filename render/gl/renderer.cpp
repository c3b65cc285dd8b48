#include "hem/render/gl/renderer.h"

#include <map>

#include "hem/render/buffers/overlays.h"
#include "hem/render/gl/shaders.h"

namespace hem::gl {

/// The drawing of one picture.
class Renderer::Frame {
 public:
  Frame(const Renderer& renderer, const Camera& camera, const Style& style, int width, int height)
      : renderer_(renderer), style_(style), view_(camera.view()), size_(width, height) {
    glViewport(0, 0, width, height);
    glDepthMask(GL_TRUE);
    glClearColor(0.16F, 0.17F, 0.2F, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LEQUAL);
    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    glPointSize(std::max(7.F, static_cast<float>(height) / 90));
    glUseProgram(renderer.program_.name());
    const Eigen::Matrix4f projection = camera.projection(size_.x() / size_.y()).cast<float>();
    glUniformMatrix4fv(uniform("projection"), 1, GL_FALSE, projection.data());
    glUniform1i(uniform("warns_of_backs"), style.back_faces == BackFaces::warn ? 1 : 0);
  }

  void draw() {
    draw_surfaces(false, 0);
    glDepthMask(GL_FALSE);
    draw_surfaces(true, 0);
    if (style_.wireframe || (style_.defects && renderer_.has_marks_)) make_room_for_overlays();
    glDisable(GL_CULL_FACE);
    if (style_.wireframe) draw_overlay(&Shape::edges, {0.01F, 0.01F, 0.015F, 0.75F}, 0);
    if (!style_.defects) return;
    // Hidden defects show faintly through the surface.
    glDepthFunc(GL_GREATER);
    draw_overlay(&Shape::marks, {1, 1, 1, 0.3F}, 0);
    glDepthFunc(GL_LEQUAL);
    draw_overlay(&Shape::marks, {1, 1, 1, 1}, 1);
  }

 private:
  GLint uniform(const char* name) const {
    return glGetUniformLocation(renderer_.program_.name(), name);
  }

  /// Sets the matrices. They are multiplied as doubles, so models far from the origin hold still.
  void place(const Instance& instance, const VertexArray& array) const {
    const Transform to_eye = view_ * instance.transform * Eigen::Translation3d(array.origin());
    const Eigen::Matrix4f matrix = to_eye.matrix().cast<float>();
    const Eigen::Matrix3f for_normals =
        to_eye.linear().inverse().transpose().normalized().cast<float>();
    glUniformMatrix4fv(uniform("to_eye"), 1, GL_FALSE, matrix.data());
    glUniformMatrix3fv(uniform("normal_to_eye"), 1, GL_FALSE, for_normals.data());
    glFrontFace(instance.transform.linear().determinant() < 0 ? GL_CW : GL_CCW);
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
    for (const Instance& instance : renderer_.instances_) {
      const Shape& shape = renderer_.shapes_[instance.part];
      place(instance, shape.surface);
      for (const DrawRange& range : shape.surface.ranges()) {
        const bool has_paint = style_.materials && range.material < renderer_.paints_.size();
        const Paint& paint = has_paint ? renderer_.paints_[range.material] : renderer_.plain_;
        const Appearance& look = paint.look;
        if ((look.alpha_mode == AlphaMode::blend) != translucent) continue;
        const Vec3 color = has_paint || shape.has_colors ? look.color : Vec3(0.62, 0.64, 0.68);
        use(paint, Eigen::Vector4d(color.x(), color.y(), color.z(), look.opacity).cast<float>(),
            look.alpha_mode);
        glUniform1i(uniform("is_lit"), range.primitive == Primitive::triangles ? 1 : 0);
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
    if (style_.back_faces != BackFaces::cull && range.primitive == Primitive::triangles)
      draw_side(GL_FRONT, 8);
    draw_side(GL_BACK, 1);
  }

  /// Lines are `2 * spread + 1` pixels wide; core OpenGL promises only thin ones.
  void draw_overlay(VertexArray Shape::* layer, const Eigen::Vector4f& color, int spread) const {
    glUniform1i(uniform("is_lit"), 0);
    for (const Instance& instance : renderer_.instances_) {
      const VertexArray& array = renderer_.shapes_[instance.part].*layer;
      place(instance, array);
      for (const DrawRange& range : array.ranges()) {
        const bool is_area = range.primitive == Primitive::triangles;
        use(renderer_.plain_, color.cwiseProduct(Eigen::Vector4f(1, 1, 1, is_area ? 0.4F : 1)),
            AlphaMode::blend);
        glUniform1i(uniform("is_point"), range.primitive == Primitive::points ? 1 : 0);
        glUniform1f(uniform("lift"), layer == &Shape::edges || is_area ? 1e-4F : 5e-3F);
        const int reach = range.primitive == Primitive::lines ? spread : 0;
        for (int x = -reach; x <= reach; ++x)
          for (int y = -reach; y <= reach; ++y) {
            const Eigen::Vector2f nudge = (1.5 * Vec2(x, y)).cwiseQuotient(size_).cast<float>();
            glUniform2fv(uniform("nudge"), 1, nudge.data());
            array.draw(range);
          }
      }
    }
  }

  const Renderer& renderer_;
  const Style& style_;
  Transform view_;
  Vec2 size_;
};

Renderer::Renderer(const Model& model, const Defects& defects, const FlattenOptions& options)
    : program_(make_program(shaders::vertex, shaders::fragment)),
      plain_{{}, make_texture({1, 1, {{255, 255, 255, 255}}}, false)},
      instances_(model.instances) {
  std::map<std::pair<const std::string*, bool>, Object> textures;
  for (const Material& material : model.materials) {
    Paint& paint = paints_.emplace_back(Paint{appearance_of(material), plain_.texture});
    const std::optional<Texture>& map = paint.look.color_map;
    if (!map) continue;
    const auto [entry, is_new] =
        textures.try_emplace({map->bytes.get(), map->clamped}, plain_.texture);
    if (const std::optional<Image> image = is_new ? decode_image(*map->bytes) : std::nullopt)
      entry->second = make_texture(*image, map->clamped);
    paint.texture = entry->second;
  }
  const std::vector<RenderBuffers> marks = defect_marks(model, defects);
  for (std::size_t i = 0; i < model.parts.size(); ++i) {
    const RenderBuffers buffers = flatten(model.parts[i].soup, options);
    shapes_.push_back({VertexArray(buffers), VertexArray(wireframe(model.parts[i].soup)),
                       VertexArray(marks[i]), !buffers.colors.empty()});
    has_marks_ |= !marks[i].ranges.empty();
  }
}

void Renderer::draw(const Camera& camera, const Style& style, int width, int height) const {
  Frame(*this, camera, style, width, height).draw();
}

}  // namespace hem::gl

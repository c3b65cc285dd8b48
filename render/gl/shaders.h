#pragma once

namespace hem::gl::shaders {

inline constexpr const char* vertex = R"(#version 330 core
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 3) in vec4 color;
uniform mat4 to_eye;
uniform mat4 projection;
uniform mat3 normal_to_eye;
uniform vec4 uv_transform;  // scale, then offset
uniform vec2 nudge;         // in clip units: lines are widened by drawing them side by side
uniform float lift;         // the share of its distance by which a vertex comes closer
uniform float fade_depth;   // beyond it lines and dots fade, lest they blot the surface out; or 0
out vec3 eye_position;
out vec3 eye_normal;
out vec2 texture_uv;
out vec4 vertex_color;
void main() {
  eye_position = (to_eye * vec4(position, 1.0)).xyz * (1.0 - lift);
  eye_normal = normal_to_eye * normal;
  texture_uv = uv * uv_transform.xy + uv_transform.zw;
  vertex_color = color;
  if (fade_depth > 0.0) vertex_color.a *= pow(fade_depth / max(-eye_position.z, fade_depth), 2.0);
  gl_Position = projection * vec4(eye_position, 1.0);
  gl_Position.xy += nudge * gl_Position.w;
}
)";

inline constexpr const char* fragment = R"(#version 330 core
in vec3 eye_position;
in vec3 eye_normal;
in vec2 texture_uv;
in vec4 vertex_color;
uniform vec4 base_color;
uniform vec3 emission;
uniform sampler2D color_map;
uniform int alpha_mode;  // opaque, mask, blend
uniform bool is_lit;
uniform bool is_point;
uniform bool warns_of_backs;
out vec4 pixel;

vec3 to_srgb(vec3 c) {
  return mix(12.92 * c, 1.055 * pow(c, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, c));
}

void main() {
  vec4 color = base_color * vertex_color * texture(color_map, texture_uv);
  if (alpha_mode == 1 && color.a < 0.5) discard;
  if (alpha_mode == 2 && color.a < 0.005) discard;  // blending it would only add rounding errors
  if (is_point && length(gl_PointCoord - 0.5) > 0.5) discard;
  if (is_lit) {
    vec3 to_viewer = normalize(-eye_position);
    vec3 n = normalize(eye_normal) * (gl_FrontFacing ? 1.0 : -1.0);
    if (!gl_FrontFacing && warns_of_backs) color.rgb = vec3(0.75, 0.03, 0.03);
    vec3 key = normalize(vec3(-0.45, 0.65, 0.6));
    float light = 0.14 + 0.06 * n.y + 0.5 * max(dot(n, key), 0.0) + 0.32 * abs(dot(n, to_viewer));
    float gloss = 0.05 * pow(max(dot(n, normalize(key + to_viewer)), 0.0), 40.0);
    color.rgb = color.rgb * light + gloss + emission;
  }
  pixel = vec4(to_srgb(clamp(color.rgb, 0.0, 1.0)), alpha_mode == 2 ? color.a : 1.0);
}
)";

}  // namespace hem::gl::shaders

#include "hem/core/script/body.h"

namespace hem::edit {

Body::Body(Soup soup) {
  try {
    mesh_ = build(std::move(soup));
  } catch (const NotManifold& refusal) {
    obstacle_ = refusal.what();
    soup_ = std::move(soup);  // NOLINT(bugprone-use-after-move): a refusal leaves it whole
  }
}

const Mesh& Body::mesh() const {
  if (!is_manifold())
    throw Refusal("this part is " + obstacle_ + "; 'repair surface' makes it one");
  return mesh_;
}

Mesh& Body::mesh() { return const_cast<Mesh&>(std::as_const(*this).mesh()); }

Soup Body::to_soup(Origins* origins) const {
  if (is_manifold()) return mesh_.to_soup(origins);
  if (origins != nullptr) *origins = Origins::of(soup_);
  return soup_;
}

const FaceTree& Body::tree() {
  if (is_manifold()) return mesh_.tree();
  return tree_ ? *tree_ : tree_.emplace(soup_);
}

std::vector<Index> Body::faces() const {
  return indices_where(arrays().faces.size(), [&](Index face) { return has_face(face); });
}

Snapshot::Snapshot(const Body& body) : model(make_model(body.to_soup(&origins))) {}

Defects Snapshot::check(Goal goal) const {
  return renumbered(hem::check(model, {.goal = goal}).defects);
}

Defects Snapshot::renumbered(Defects found) const {
  for (const DefectKind kind : defect_kinds) found[kind].renumber(origins.vertices, origins.faces);
  return found;
}

}  // namespace hem::edit

#include "hem/core/mesh/mesh.h"

#include "hem/core/mesh/flaws.h"
#include "hem/core/mesh/kernel.h"
#include "hem/core/mesh/query.h"
#include "hem/core/soup/adjacency.h"
#include "hem/tests/support/meshes.h"
#include "hem/tests/support/support.h"

namespace hem::test {

TEST_CASE("half-edges link up, and elements keep their numbers") {
  for (const Soup& soup :
       {box(), grid(3, 2), torus(6, 5), sphere(80), without(sphere(5), {0, 40})}) {
    const Mesh mesh = build(soup);
    CHECK(mesh.to_soup() == soup);
    CHECK_FALSE(any_index(mesh.halfedge_count(), [&](Index h) {
      const Index corner = mesh.corner(h);
      return mesh.previous(mesh.next(h)) != h || mesh.from(mesh.next(h)) != mesh.to(h) ||
             mesh.face(mesh.next(h)) != mesh.face(h) ||
             mesh.find_halfedge(mesh.from(h), mesh.to(h)) != h ||
             (corner != none && soup.faces.vertex(corner) != mesh.from(h));
    }));
    CHECK_FALSE(any_index(mesh.face_count(), [&](Index face) {
      return mesh.corner(mesh.first_halfedge(face)) != soup.faces.first_corner(face);
    }));
  }
}

TEST_CASE("OpenMesh's own circulators work on the kernel") {
  const Mesh mesh = build(grid(2, 2));
  const Kernel& kernel = mesh.kernel();
  CHECK(kernel.n_edges() == 12);
  CHECK(kernel.valence(handle<OpenMesh::VertexHandle>(4)) == 4);
  CHECK(kernel.is_boundary(handle<OpenMesh::VertexHandle>(1)));
  CHECK_FALSE(kernel.is_boundary(handle<OpenMesh::VertexHandle>(4)));
}

TEST_CASE("genus, borders and normals") {
  CHECK(genus(build(together({torus(5, 4), torus(5, 4), box()}))) == 2);
  const Mesh frame = build(without(grid(3, 3), {4}));
  CHECK(euler_characteristic(frame) == 0);
  CHECK(genus(frame) == 0);
  CHECK(border_loops(frame).size() == 2);
  CHECK(border_loops(frame).items.size() == 16);
  const Mesh cube = build(triangulated(box()));
  CHECK(face_normal(cube, 0) == -Vec3::UnitZ());
  CHECK(vertex_normal(cube, 7).isApprox(Vec3::Ones().normalized()));
  CHECK(neighbours(frame, 1).size() == 3);
  CHECK(faces_around(frame, 1).size() == 2);
}

TEST_CASE("a linear attribute is interpolated exactly") {
  const Mesh mesh = build(with_uvs(grid(2, 1)));
  const std::vector<double> uv =
      interpolate(mesh, *mesh.arrays().attributes.find(channel::uv), 1, {1.25, 0.5, 0});
  CHECK(uv.at(0) == about(1.25));
  CHECK(uv.at(1) == about(0.5));
}

TEST_CASE("a soup that is no oriented manifold is refused, with the defects named") {
  const auto refusal = [](const Soup& soup) { return error_of([&] { build(soup); }); };
  CHECK(refusal(with_flipped(box(), {2})).contains("flipped_face"));
  CHECK(refusal(with_face(box(), {0, 1, 6})).contains("non_manifold_edge"));
  CHECK(refusal(without(grid(2, 2), {0, 3})).contains("non_manifold_vertex"));
  CHECK(refusal(with_face(box(), {0, 0, 7})).contains("degenerate_face"));
  CHECK(refusal(moebius_band(8)).contains("non_orientable"));
  CHECK(refusal(with_face(box(), {0, 1, 99})).contains("vertex that it does not have"));
}

TEST_CASE("a mesh cannot be made invalid") {
  Mesh mesh = build(box());
  CHECK_THROWS_AS(mesh.set_position(0, Vec3::Constant(std::nan(""))), Error);
  CHECK_THROWS_AS(mesh.set_position(8, Vec3::Zero()), Error);
  CHECK_THROWS_AS(mesh.set_attribute(make_channel("heat", Domain::face, 1, {1, 2})), Error);
  CHECK(mesh.to_soup() == box());
}

TEST_CASE("a patch is taken exactly if the result could be built, also beside a huge fan") {
  std::mt19937 random(1);
  Index taken = 0;
  for (int round = 0; round < 4000; ++round) {
    CAPTURE(round);
    const Index rim = round % 4 == 0 ? 5 : 150;
    Soup soup = round % 2 == 0 ? cone(rim) : without(cone(rim), {Index(random() % 9)});
    Mesh mesh = build(soup);
    Patch patch(soup);
    const auto add = [&](Index a, Index b, Index c) {
      patch.add_face(none, std::array<Patch::Corner, 3>{{{a, 0}, {b, 0}, {c, 0}}});
    };
    // Faces go from two places far apart. Some come back, and others are made of what is left.
    std::vector<Index> loose{rim, patch.copy_vertex(0), patch.copy_vertex(0)};
    for (const Index pick : random_picks(random, 6, 0.4)) {
      const Index face = pick < 3 ? pick : soup.faces.size() / 2 + pick - 4;
      const auto [a, b, c] = soup.faces.triangles()[face];
      patch.remove_face(face);
      if (random() % 3 > 0) add(a, b, c);
      loose.insert(loose.end(), {a, b, c});
    }
    for (Index left = random() % 3; left > 0; --left)
      add(rim, loose[random() % loose.size()], loose[random() % loose.size()]);

    patch.apply(soup);
    const std::vector<Index> links = links_of(mesh);
    const bool is_taken = error_of([&] { mesh.apply(patch); }).empty();
    REQUIRE(is_taken == error_of([&] { build(soup); }).empty());
    REQUIRE(fault_of(mesh) == "");
    mesh.roll_back(0);
    REQUIRE(links_of(mesh) == links);
    taken += is_taken ? 1 : 0;
  }
  CHECK(taken > 500);
  CHECK(taken < 3500);
}

TEST_CASE("a vertex is irregular unless it has one closed fan, of whatever size") {
  for (const Index rim : {3U, 64U, 65U, 500U}) {
    const auto tip_is_irregular = [&](const Soup& soup) {
      return Adjacency(soup.faces, soup.faces.vertices(), soup.vertex_count()).is_irregular[rim];
    };
    Soup two_fans = together({cone(rim), cone(rim)});
    std::ranges::replace(two_fans.faces.vertices(), 2 * rim + 1, rim);
    CHECK_FALSE(tip_is_irregular(cone(rim)));
    CHECK(tip_is_irregular(without(cone(rim), {1})));
    CHECK(tip_is_irregular(with_flipped(cone(rim), {1})));
    CHECK(tip_is_irregular(two_fans));
  }
}

TEST_CASE("a mesh finds its T-junctions") {
  const Mesh mesh =
      build({.positions = {{0, 0, 0}, {2, 0, 0}, {1, 1, 0}, {1, 0, 0}, {0, -1, 0}, {2, 0, 0}},
             .faces = {{0, 1, 2}, {3, 4, 5}}});
  const DefectList found = t_junctions(mesh);
  REQUIRE(found.size() == 1);
  CHECK(found[0].vertices[0] == 3);
  CHECK(t_junctions(mesh, std::array{1U}).empty());
}

}  // namespace hem::test

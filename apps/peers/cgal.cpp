// Does one job with CGAL, for hem-bench, and prints the seconds that it took.

#include <CGAL/Exact_predicates_inexact_constructions_kernel.h>
#include <CGAL/IO/polygon_soup_io.h>
#include <CGAL/Polygon_mesh_processing/corefinement.h>
#include <CGAL/Polygon_mesh_processing/orient_polygon_soup.h>
#include <CGAL/Polygon_mesh_processing/polygon_soup_to_polygon_mesh.h>
#include <CGAL/Polygon_mesh_processing/repair_polygon_soup.h>
#include <CGAL/Polygon_mesh_processing/self_intersections.h>
#include <CGAL/Real_timer.h>
#include <CGAL/Surface_mesh.h>

#include <CGAL/Polygon_mesh_processing/remesh.h>
#include <iostream>

namespace {

namespace pmp = CGAL::Polygon_mesh_processing;
using Point = CGAL::Exact_predicates_inexact_constructions_kernel::Point_3;
using Mesh = CGAL::Surface_mesh<Point>;

Mesh load(const std::string& file) {
  std::vector<Point> points;
  std::vector<std::vector<std::size_t>> faces;
  if (!CGAL::IO::read_polygon_soup(file, points, faces)) throw std::runtime_error("cannot read");
  pmp::repair_polygon_soup(points, faces);
  pmp::orient_polygon_soup(points, faces);
  Mesh mesh;
  pmp::polygon_soup_to_polygon_mesh(points, faces, mesh);
  return mesh;
}

bool is_clear(const Mesh& mesh) {
  std::vector<std::pair<Mesh::Face_index, Mesh::Face_index>> pairs;
  pmp::self_intersections<CGAL::Parallel_tag>(mesh, std::back_inserter(pairs));
  return pairs.empty();
}

bool time(const auto& work) {
  CGAL::Real_timer timer;
  timer.start();
  const bool has_worked = work();
  std::cout << timer.time() << '\n';
  return has_worked;
}

bool run(const std::vector<std::string>& words) {
  if (words.at(1) == "repair") return time([&] { return is_clear(load(words.at(2))); });
  Mesh mesh = load(words.at(2));
  if (words[1] == "intersections") return time([&] { return is_clear(mesh); });
  if (words[1] == "remesh")
    return time([&] {
      pmp::isotropic_remeshing(faces(mesh), std::stod(words.at(3)), mesh,
                               pmp::parameters::number_of_iterations(std::stoi(words.at(4))));
      return !mesh.is_empty();
    });
  Mesh other = load(words.at(3));
  Mesh both;
  return time([&] { return pmp::corefine_and_compute_union(mesh, other, both); });
}

}  // namespace

int main(int argc, char** argv) try {
  return run({argv, argv + argc}) ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}

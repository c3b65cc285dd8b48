find_package(Boost REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenMesh REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(pugixml REQUIRED)
find_package(TBB REQUIRED)
pkg_check_modules(ZIP REQUIRED IMPORTED_TARGET libzip)  # its CMake package wants its programs

add_library(hem_core STATIC)
add_library(hem::core ALIAS hem_core)
hem_sources(hem_core *.cpp)
target_link_libraries(hem_core PUBLIC Eigen3::Eigen OpenMeshCore fmt::fmt 
  PRIVATE Boost::headers TBB::tbb meshoptimizer::meshoptimizer nlohmann_json::nlohmann_json
          pugixml::pugixml PkgConfig::ZIP)

add_library(hem_core STATIC)
add_library(hem::core ALIAS hem_core)
hem_sources(hem_core *.cpp)
target_link_libraries(hem_core PUBLIC Eigen3::Eigen OpenMeshCore fmt::fmt
  PRIVATE TBB::tbb meshoptimizer::meshoptimizer pugixml::pugixml PkgConfig::ZIP
          $<BUILD_INTERFACE:Boost::headers> $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)

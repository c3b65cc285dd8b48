find_package(CLI11 REQUIRED)

add_library(hem_console STATIC)
hem_sources(hem_console cli/console.cpp cli/conversion.cpp cli/meter.cpp)
target_link_libraries(hem_console PUBLIC hem::render CLI11::CLI11)

add_executable(hem)
hem_sources(hem cli/main.cpp cli/arguments.cpp cli/batch.cpp cli/commands.cpp cli/edit.cpp
  cli/items.cpp cli/reshaping.cpp cli/saving.cpp cli/*_report.cpp)
target_compile_definitions(hem PRIVATE HEM_VERSION="${PROJECT_VERSION}")
target_link_libraries(hem PRIVATE hem_console nlohmann_json::nlohmann_json)

# The editor's state and logic, which need no window.
find_package(Threads REQUIRED)
add_library(hem_editor STATIC)
hem_sources(hem_editor view/editor/*.cpp)
target_link_libraries(hem_editor PUBLIC hem_console Threads::Threads)

if(HEM_VIEWER)
  find_package(glfw3 REQUIRED)
  pkg_check_modules(IMGUI REQUIRED IMPORTED_TARGET imgui)
  find_file(HEM_FONT OpenSans-Regular.ttf PATHS /usr/share/fonts/truetype/open-sans
            DOC "The editor's font" REQUIRED)
  add_executable(hem-view)
  hem_sources(hem-view view/main.cpp view/ui/*.cpp)
  target_compile_definitions(hem-view PRIVATE HEM_FONT="${HEM_FONT}")
  target_link_libraries(hem-view PRIVATE hem_editor hem::gl PkgConfig::IMGUI glfw)
endif()

if(HEM_BENCH)
  add_executable(hem-bench)
  hem_sources(hem-bench bench/*.cpp)
  target_link_libraries(hem-bench PRIVATE hem_editor meshoptimizer::meshoptimizer OpenMeshTools)
  add_dependencies(hem-bench hem)
  set_target_properties(hem-bench PROPERTIES EXCLUDE_FROM_ALL ON)

  # CGAL's mesh packages are under the GPL, so this peer is a program apart that links no hem code.
  find_path(CGAL_HEADERS CGAL/version.h)
  if(CGAL_HEADERS)
    add_executable(hem-bench-cgal EXCLUDE_FROM_ALL peers/cgal.cpp)
    # Joined sources would lie in the build folder, out of the reach of peers/.clang-tidy.
    set_target_properties(hem-bench-cgal PROPERTIES UNITY_BUILD OFF)
    target_compile_features(hem-bench-cgal PRIVATE cxx_std_23)
    target_compile_definitions(hem-bench-cgal PRIVATE CGAL_LINKED_WITH_TBB)
    # CGAL 5.5 has errors in templates that nothing uses.
    target_compile_options(hem-bench-cgal PRIVATE -frounding-math $<$<CXX_COMPILER_ID:GNU>:-Wno-template-body>)
    target_link_libraries(hem-bench-cgal PRIVATE TBB::tbb TBB::tbbmalloc gmp mpfr)
    add_dependencies(hem-bench hem-bench-cgal)
  endif()
endif()

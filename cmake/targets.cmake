# What all of hem's targets have in common.

set(CMAKE_C_STANDARD 23)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)  # there are none, and looking costs a pass over each file
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# Headers are included as "hem/core/...", through links to the source folders.
set(HEM_INCLUDE_DIR ${PROJECT_BINARY_DIR}/include)
file(MAKE_DIRECTORY ${HEM_INCLUDE_DIR}/hem)
foreach(folder core render apps tests)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${HEM_INCLUDE_DIR}/hem/${folder} SYMBOLIC)
endforeach()

# Gives a target the sources that match the patterns, and the project's compiler settings.
function(hem_sources target)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${ARGN})
  target_sources(${target} PRIVATE ${sources})
  # Where sources are joined, as for clang-tidy and the sanitizers, they are joined by folder.
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  foreach(source ${sources})
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME folder)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder})
  endforeach()
  target_include_directories(${target} PUBLIC
    $<BUILD_INTERFACE:${HEM_INCLUDE_DIR}> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  target_compile_features(${target} PUBLIC cxx_std_23)
  # Nearly every file includes these, and would spend half of its time on them.
  target_precompile_headers(${target} PRIVATE <algorithm> <filesystem> <functional> <map> <memory>
    <optional> <ranges> <span> <string> <vector> <Eigen/Geometry> <fmt/format.h>)
  # In joined sources, one file's names would shadow another's.
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic $<$<NOT:$<BOOL:${CMAKE_UNITY_BUILD}>>:-Wshadow>)
  # Fused multiply-adds would void the predicates' error bounds, and differ between machines.
  target_compile_options(${target} PRIVATE -ffp-contract=off -fno-math-errno)
  if(HEM_FUZZ)
    target_compile_options(${target} PRIVATE -fsanitize=fuzzer-no-link)
  endif()
  if(HEM_SANITIZE)
    target_compile_options(${target} PUBLIC -fsanitize=address,undefined -fno-sanitize-recover=all)
    target_compile_definitions(${target} PUBLIC _GLIBCXX_ASSERTIONS)
    target_link_options(${target} PUBLIC -fsanitize=address,undefined)
  endif()
endfunction()

find_package(doctest REQUIRED)
find_library(OPENSUBDIV osdCPU REQUIRED)  # the reference for subdivision
include(${doctest_DIR}/doctest.cmake)

add_executable(hem-tests)
hem_sources(hem-tests support/*.cpp core/*.cpp render/*.cpp apps/*.cpp)
# One has to be the first to include doctest, and the other replaces `new`.
set_source_files_properties(support/main.cpp support/shortage.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_compile_definitions(hem-tests PRIVATE
  HEM_PROGRAM="$<TARGET_FILE:hem>" HEM_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
# Tests spend their time in the library, and compile twice as fast like this.
target_compile_options(hem-tests PRIVATE -O1)
target_link_libraries(hem-tests PRIVATE hem_editor doctest::doctest nlohmann_json::nlohmann_json
  ${OPENSUBDIV})
add_dependencies(hem-tests hem)
if(HEM_VIEWER)
  hem_sources(hem-tests viewer/*.cpp)
  add_dependencies(hem-tests hem-view)
endif()

# ctest would run nothing, and pass, for a test whose name holds a semicolon.
file(GLOB_RECURSE test_sources *_test.cpp)
foreach(source ${test_sources})
  file(STRINGS ${source} bad_names REGEX "TEST_CASE\\(\"[^\"]*[][;]")
  if(bad_names)
    message(FATAL_ERROR "${source}: a test's name must hold no semicolon or bracket")
  endif()
endforeach()
doctest_discover_tests(hem-tests)

if(NOT HEM_SANITIZE)
  foreach(way installed fetched debian)
    add_test(NAME "a program of its own uses hem, ${way}"
      COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/package/run ${way} ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
    set_tests_properties("a program of its own uses hem, ${way}" PROPERTIES RESOURCE_LOCK package)
  endforeach()
endif()

# Without libFuzzer it is only compiled, so that it keeps up with the library.
add_library(hem_fuzz_target OBJECT)
hem_sources(hem_fuzz_target fuzz/*.cpp)
target_link_libraries(hem_fuzz_target PUBLIC hem::render)
if(HEM_FUZZ)
  add_executable(hem-fuzz)
  target_link_libraries(hem-fuzz PRIVATE hem_fuzz_target)
  target_link_options(hem-fuzz PRIVATE -fsanitize=fuzzer)
endif()

cmake_minimum_required(VERSION 3.25)
project(hem VERSION 0.1.0 DESCRIPTION "Half-edge mesh toolkit" LANGUAGES C CXX)

option(HEM_VIEWER "Build hem-view and hem::gl, which need OpenGL" ON)
option(HEM_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(HEM_BENCH "Offer the hem-bench target" ${PROJECT_IS_TOP_LEVEL})
option(HEM_SANITIZE "Build with the address and undefined-behaviour sanitizers" OFF)

include(cmake/targets.cmake)

add_subdirectory(core)
add_subdirectory(render)
add_subdirectory(apps)
if(HEM_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

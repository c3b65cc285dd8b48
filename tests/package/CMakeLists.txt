# A stranger's project around the README's first C++ example.
cmake_minimum_required(VERSION 4.4)
project(consumer LANGUAGES CXX)

if(HEM_URL)
  include(FetchContent)
  set(HEM_VIEWER OFF)
  FetchContent_Declare(hem GIT_REPOSITORY ${HEM_URL} GIT_TAG main)
  FetchContent_MakeAvailable(hem)
else()
  find_package(hem 0.1 REQUIRED)
endif()

add_executable(example example.cpp)
target_link_libraries(example PRIVATE hem::render)

if(TARGET hem::gl)
  file(WRITE ${PROJECT_BINARY_DIR}/draw.cpp [[
    #include "hem/render/gl/offscreen.h"
    #include "hem/render/gl/renderer.h"
    int main() { return hem::gl::draw_offscreen(4, 4, [] { hem::gl::Renderer{hem::Model()}; }).width - 4; }
  ]])
  add_executable(draw ${PROJECT_BINARY_DIR}/draw.cpp)
  target_link_libraries(draw PRIVATE hem::gl)
endif()

add_library(hem_render STATIC)
add_library(hem::render ALIAS hem_render)
hem_sources(hem_render buffers/*.cpp export/*.cpp scene/*.cpp)
target_link_libraries(hem_render PUBLIC hem::core
  PRIVATE meshoptimizer::meshoptimizer PkgConfig::STB $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)

if(HEM_VIEWER)
  find_package(OpenGL REQUIRED COMPONENTS EGL)
  find_program(GLAD glad REQUIRED)
  set(glad_dir ${PROJECT_BINARY_DIR}/glad)
  add_custom_command(OUTPUT ${glad_dir}/src/gl.c ${glad_dir}/include/glad/gl.h
    COMMAND ${GLAD} --quiet --reproducible --api gl:core=3.3 --extensions GL_KHR_debug
            --out-path ${glad_dir} c
    VERBATIM)
  add_library(hem_glad STATIC ${glad_dir}/src/gl.c)
  target_include_directories(hem_glad SYSTEM PUBLIC
    $<BUILD_INTERFACE:${glad_dir}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/hem/glad>)

  add_library(hem_gl STATIC)
  add_library(hem::gl ALIAS hem_gl)
  hem_sources(hem_gl gl/*.cpp)
  target_link_libraries(hem_gl PUBLIC hem::render hem_glad PRIVATE OpenGL::EGL)
endif()

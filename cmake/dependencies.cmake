# What the libraries link, for hem's own build and for those who use the installed package.

find_package(Eigen3 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(OpenMesh REQUIRED)
find_package(pugixml REQUIRED)
find_package(TBB REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(STB REQUIRED QUIET IMPORTED_TARGET stb)
pkg_check_modules(ZIP REQUIRED QUIET IMPORTED_TARGET libzip)  # its CMake package wants its programs

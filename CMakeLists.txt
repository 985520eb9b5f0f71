# Builds libthenar, with no Python. setup.py runs this too, for the library inside the package.
cmake_minimum_required(VERSION 3.20)
file(STRINGS csrc/include/thenar.h version REGEX "define THENAR_VERSION")
string(REGEX MATCH "[0-9.]+" version "${version}")
project(thenar VERSION ${version} LANGUAGES CXX)

option(THENAR_TESTS "Build the core's tests" OFF)
option(THENAR_WHEEL "Install only the shared library and its header, as the Python package holds them" OFF)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
if(MSVC)
  message(FATAL_ERROR "The kernels need the vector extensions of GCC or Clang. On Windows, build with MinGW-w64.")
elseif(MINGW)
  set(CMAKE_FIND_LIBRARY_SUFFIXES .a)  # OpenMP goes inside the DLL
endif()
find_package(OpenMP REQUIRED)
find_package(Threads REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS csrc/*/*.cpp)
list(FILTER sources EXCLUDE REGEX "/csrc/python/[^/]+$")  # setup.py builds the bindings

# The fitted networks are compiled in, as little-endian words.
foreach(network codes ridges)
  set(fitted ${PROJECT_SOURCE_DIR}/csrc/fitted/${network}.bin)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${fitted})
  file(READ ${fitted} digits HEX)
  string(REGEX REPLACE "(..)(..)(..)(..)" "0x\\4\\3\\2\\1,\n" words "${digits}")
  file(CONFIGURE OUTPUT fitted/${network}.inc CONTENT "${words}")
endforeach()

add_library(core OBJECT ${sources})
target_compile_features(core PRIVATE cxx_std_17)
# No fused multiply-adds, so that every instruction set rounds alike.
target_compile_options(core PRIVATE -Wall -Wextra -ffp-contract=off -fno-math-errno -fno-trapping-math)
target_compile_definitions(core PRIVATE THENAR_BUILDING THENAR_RELEASE="${PROJECT_VERSION}")
target_include_directories(core PRIVATE csrc ${PROJECT_BINARY_DIR})
if(MINGW)  # GCC cannot align the Windows stack for wide vectors
  target_compile_options(core PRIVATE -Wa,-muse-unaligned-vector-move)
endif()
target_link_libraries(core PRIVATE OpenMP::OpenMP_CXX)
set_target_properties(core PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)

add_library(thenar SHARED $<TARGET_OBJECTS:core>)
add_library(static STATIC $<TARGET_OBJECTS:core>)
set_target_properties(thenar PROPERTIES SOVERSION ${PROJECT_VERSION_MAJOR} DLL_NAME_WITH_SOVERSION ON)
set_target_properties(static PROPERTIES OUTPUT_NAME thenar)
foreach(library thenar static)
  target_link_libraries(${library} PRIVATE OpenMP::OpenMP_CXX Threads::Threads)
  target_include_directories(${library} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/csrc/include>
                                                  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
endforeach()
if(MINGW)  # one file, with no runtime to install beside it
  target_link_options(thenar PRIVATE -static)
elseif(NOT APPLE)  # the standard library's templates would be exported otherwise
  target_link_options(thenar PRIVATE -Wl,--version-script=${PROJECT_SOURCE_DIR}/csrc/cmake/exports.map)
endif()

install(FILES csrc/include/thenar.h TYPE INCLUDE)
if(THENAR_WHEEL AND APPLE)
  set_property(TARGET thenar PROPERTY SOVERSION)
  install(TARGETS thenar DESTINATION lib)
elseif(THENAR_WHEEL AND WIN32)
  install(TARGETS thenar RUNTIME DESTINATION . ARCHIVE DESTINATION lib)  # Windows looks beside the bindings
elseif(THENAR_WHEEL)
  install(TARGETS thenar LIBRARY DESTINATION lib NAMELINK_SKIP)
  # A wheel cannot hold a symbolic link, so a linker script leads -lthenar to the soname.
  file(WRITE ${PROJECT_BINARY_DIR}/link "INPUT(libthenar.so.${PROJECT_VERSION_MAJOR})\n")
  install(FILES ${PROJECT_BINARY_DIR}/link DESTINATION lib RENAME libthenar.so)
else()
  set_target_properties(thenar PROPERTIES VERSION ${PROJECT_VERSION})
  set(package ${CMAKE_INSTALL_LIBDIR}/cmake/thenar)
  install(TARGETS thenar EXPORT thenarShared)
  install(TARGETS static EXPORT thenarStatic)
  install(EXPORT thenarShared NAMESPACE thenar:: DESTINATION ${package})
  install(EXPORT thenarStatic NAMESPACE thenar:: DESTINATION ${package})
  write_basic_package_version_file(thenarConfigVersion.cmake COMPATIBILITY SameMajorVersion)
  install(FILES csrc/cmake/thenarConfig.cmake ${PROJECT_BINARY_DIR}/thenarConfigVersion.cmake DESTINATION ${package})

  file(RELATIVE_PATH PC_TO_PREFIX ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
  set(PC_PRIVATE ${OpenMP_CXX_LIB_NAMES} $<IF:$<PLATFORM_ID:Darwin>,c++,stdc++> m)
  list(TRANSFORM PC_PRIVATE PREPEND -l)
  list(JOIN PC_PRIVATE " " PC_PRIVATE)
  configure_file(csrc/cmake/thenar.pc.in thenar.pc.in @ONLY)
  file(GENERATE OUTPUT thenar.pc INPUT ${PROJECT_BINARY_DIR}/thenar.pc.in)
  install(FILES ${PROJECT_BINARY_DIR}/thenar.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endif()

if(THENAR_TESTS)
  enable_testing()
  add_subdirectory(tests/core)
endif()

# Gives thenar::thenar, the shared library, and thenar::static where the project has C++ enabled.
include(CMakeFindDependencyMacro)
include("${CMAKE_CURRENT_LIST_DIR}/thenarShared.cmake")
if(CMAKE_CXX_COMPILER_LOADED AND EXISTS "${CMAKE_CURRENT_LIST_DIR}/thenarStatic.cmake")
  find_dependency(OpenMP COMPONENTS CXX)
  find_dependency(Threads)
  include("${CMAKE_CURRENT_LIST_DIR}/thenarStatic.cmake")
endif()

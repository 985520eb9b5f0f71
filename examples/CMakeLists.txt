cmake_minimum_required(VERSION 3.20)
project(thenar_examples C CXX)
find_package(thenar 0.1 REQUIRED)

add_executable(compare compare.c)
target_link_libraries(compare thenar::thenar)

add_executable(search search.c)
target_link_libraries(search thenar::static)

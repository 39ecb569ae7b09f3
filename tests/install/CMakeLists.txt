# A project of someone else's, which scripts/check_install builds against an installed welkin.
cmake_minimum_required(VERSION 3.16)
project(user C CXX)

find_package(welkin ${WANTED} REQUIRED)

add_executable(core core.cpp)
target_link_libraries(core PRIVATE welkin::welkin)

add_executable(first_picture first_picture.c)
target_link_libraries(first_picture PRIVATE welkin::welkin-io)

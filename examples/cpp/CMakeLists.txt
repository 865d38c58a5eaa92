cmake_minimum_required(VERSION 3.16)
project(balance CXX)
set(CMAKE_CXX_STANDARD 17)

find_package(rlcore 1.0 REQUIRED)

add_executable(balance balance.cpp)
target_link_libraries(balance PRIVATE rlcore::rlcore)

add_executable(balance_static balance.cpp)
target_link_libraries(balance_static PRIVATE rlcore::static)

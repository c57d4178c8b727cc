# Compiler settings, and the function that makes one library of one folder.

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "" FORCE)
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_definitions(_GNU_SOURCE TAKT_VERSION="${PROJECT_VERSION}")
add_compile_options(-Wall -Wextra -Wshadow -Werror
    $<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes> $<$<COMPILE_LANGUAGE:C>:-Wmissing-prototypes>)

# takt_folder(NAME SOURCES file... [USES target...]) defines the static library takt_NAME.
function(takt_folder name)
    cmake_parse_arguments(FOLDER "" "" "SOURCES;USES" ${ARGN})
    add_library(takt_${name} STATIC ${FOLDER_SOURCES})
    target_include_directories(takt_${name} PUBLIC ${PROJECT_SOURCE_DIR})
    target_link_libraries(takt_${name} PUBLIC ${FOLDER_USES})
endfunction()

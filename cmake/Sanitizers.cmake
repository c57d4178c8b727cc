option(TAKT_SANITIZE "Build with the sanitizers that TAKT_SANITIZERS names" OFF)
set(TAKT_SANITIZERS address,undefined CACHE STRING "The value of -fsanitize")
option(TAKT_FUZZ "Build the libFuzzer targets (needs Clang)" OFF)

if(TAKT_SANITIZE)
    add_compile_options(-fsanitize=${TAKT_SANITIZERS} -fno-sanitize-recover=all
        -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${TAKT_SANITIZERS})
endif()
if(TAKT_FUZZ)
    add_compile_options(-fsanitize=fuzzer-no-link)
endif()

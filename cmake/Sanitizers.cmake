option(TAKT_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(TAKT_FUZZ "Build the libFuzzer targets (needs Clang)" OFF)

if(TAKT_SANITIZE)
    add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all
        -fno-omit-frame-pointer)
    add_link_options(-fsanitize=address,undefined)
endif()
if(TAKT_FUZZ)
    add_compile_options(-fsanitize=fuzzer-no-link)
endif()

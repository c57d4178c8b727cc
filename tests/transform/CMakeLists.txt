takt_jvm_program(rewriter-subjects JARS scala
    SOURCES subjects/Described.java subjects/Flow.java subjects/Hooked.java subjects/Locks.java
        subjects/ScalaLocks.scala subjects/Throwing.java)
takt_jvm_program(rewriter-runtime
    SOURCES runtime/CallAll.java runtime/LinkAll.java runtime/Log.java runtime/Tally.java)
takt_jvm_program(rewriter-idle SOURCES runtime/Idle.java)

add_library(broad_plan STATIC broad_plan.c rewrite_property.c)
target_link_libraries(broad_plan PUBLIC takt_transform)

add_library(transform_test_support STATIC made_class.cpp rewriting.cpp)
target_link_libraries(transform_test_support PUBLIC broad_plan takt_test_support GTest::gmock)
add_dependencies(transform_test_support program_rewriter-subjects)

takt_unit_tests(transform hook_set_test.cpp mutation_test.cpp rewrite_test.cpp)
target_link_libraries(transform_tests PRIVATE transform_test_support)

takt_fuzzer(rewrite_fuzz SOURCES rewrite_fuzz.c USES broad_plan)
if(TAKT_FUZZ)
    # The fuzzer starts from the compiled subjects.
    add_dependencies(rewrite_fuzz program_rewriter-subjects)
    add_custom_command(TARGET rewrite_fuzz POST_BUILD
        COMMAND ${CMAKE_COMMAND} -E copy_directory programs/rewriter-subjects/subjects
            corpus/rewrite_fuzz
        WORKING_DIRECTORY ${PROJECT_BINARY_DIR} VERBATIM)
endif()

if(NOT TAKT_SANITIZE)
    foreach(agent broad_agent step_agent)
        add_library(${agent} MODULE ${agent}.c)
        target_link_libraries(${agent} PRIVATE takt_jdk_headers)
    endforeach()
    target_link_libraries(broad_agent PRIVATE broad_plan)

    takt_system_tests(transform_jvm_tests
        SOURCES counting_test.cpp hooks_test.cpp stage.cpp verifier_test.cpp
        USES transform_test_support
        NEEDS broad_agent step_agent program_rewriter-idle program_rewriter-runtime
            jars_akka jars_pekko-1.1 jars_pekko-1.7 jars_scala)
    target_compile_definitions(transform_jvm_tests PRIVATE
        BROAD_AGENT="$<TARGET_FILE:broad_agent>" STEP_AGENT="$<TARGET_FILE:step_agent>")
endif()

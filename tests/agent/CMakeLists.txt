file(GLOB subjects CONFIGURE_DEPENDS programs/subjects/*.java)
file(GLOB guests CONFIGURE_DEPENDS programs/guests/*.java)
file(GLOB api_users CONFIGURE_DEPENDS programs/api/*.java ${PROJECT_SOURCE_DIR}/api/takt/api/*.java)
takt_jvm_program(subjects SOURCES ${subjects} JARS scala)
takt_jvm_program(guests SOURCES ${guests} JARS workloads mockito)
takt_jvm_program(hosts SOURCES programs/hosts/Strains.java)
takt_jvm_program(debugging SOURCES programs/debugging/Stepper.java RELEASE 17)
takt_jvm_program(api-users SOURCES ${api_users} ${PROJECT_SOURCE_DIR}/examples/samplers/HotMethods.java)
takt_jvm_program(failing-pekko SOURCES programs/failing/Failing.scala JARS pekko-1.1)
takt_jvm_program(failing-akka SOURCES programs/failing/Failing.scala JARS akka AKKA)

# Libraries that the JVMs under test load, as BUILD/tests/agent/libNAME.so.
function(jvm_library name source)
    add_library(${name} MODULE ${source})
    target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/api)
    target_link_libraries(${name} PRIVATE takt_jdk_headers)
endfunction()
jvm_library(stepper stepper.c)
jvm_library(callback callback.c)
jvm_library(deepest_stack ${PROJECT_SOURCE_DIR}/examples/samplers/deepest_stack.c)
target_compile_options(callback PRIVATE -fno-optimize-sibling-calls -fno-inline)

takt_system_tests(agent_tests
    SOURCES profiled.cpp api_test.cpp counting_test.cpp ending_test.cpp guest_test.cpp
        failures_test.cpp headroom_test.cpp hosts_test.cpp inputs_test.cpp repeat_test.cpp
        roads_test.cpp
    USES GTest::gmock
    NEEDS takt libtakt stepper callback deepest_stack program_subjects program_guests
        program_hosts program_debugging
        program_api-users program_workloads program_failing-pekko
        program_failing-akka program_actors-pekko jars_jacoco jars_pekko-1.7)

execute_process(COMMAND ${PROJECT_SOURCE_DIR}/scripts/find-jdk OUTPUT_VARIABLE jdk
    OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
set(TAKT_JDK ${jdk} PARENT_SCOPE)
find_package(Threads REQUIRED)

add_library(takt_jdk_headers INTERFACE)
target_include_directories(takt_jdk_headers SYSTEM INTERFACE ${jdk}/include ${jdk}/include/linux)

file(GLOB_RECURSE java_sources CONFIGURE_DEPENDS bridge/*.java stubs/*.java)
set(bridge_classes ${CMAKE_CURRENT_BINARY_DIR}/bridge_classes.c)
add_custom_command(OUTPUT ${bridge_classes}
    COMMAND ${CMAKE_COMMAND} -DJAVAC=${jdk}/bin/javac -DSOURCE_DIR=${CMAKE_CURRENT_SOURCE_DIR}
        -DWORK_DIR=${CMAKE_CURRENT_BINARY_DIR}/bridge -DOUTPUT=${bridge_classes}
        -P ${CMAKE_CURRENT_SOURCE_DIR}/embed_bridge.cmake
    DEPENDS ${java_sources} embed_bridge.cmake
    COMMENT "Compiling the bridge" VERBATIM)

add_library(libtakt SHARED
    agent.c class_hook.c parts.c setup.c ${bridge_classes}
    actors/actor.c actors/akka.c actors/behaviour.c actors/hooks.c actors/pekko.c
    counting/account.c
    counting/cost_model.c counting/counter.c counting/counting.c counting/exact.c counting/frames.c
    counting/interval.c counting/jit_limits.c counting/sample.c counting/scope.c counting/totals.c counting/treatments.c
    counting/native_frames.c counting/region.c counting/user_sampler.c counting/walk.c
    failures/failures.c failures/throwable.c
    inputs/hashes.c inputs/jdk_order.c inputs/memory.c inputs/random.c inputs/unseeded.c
    jvm/bridge.c jvm/class_names.c jvm/fields.c jvm/flags.c jvm/hash_state.c jvm/jvm.c jvm/method.c
    jvm/instruction.c jvm/names.c jvm/stack.c jvm/upcalls.c
    run/aside.c run/ending.c run/facts.c run/flusher.c run/owner.c run/roles.c run/run.c
    run/threads.c
    order/blocking.c order/hooks.c order/order.c order/printing.c order/volatiles.c
    record/journal.c record/lane.c record/limit.c record/record.c record/stripe.c
    serial/retrace.c jvm/waiting.c
    serial/baton.c serial/clock.c serial/conductor.c serial/crew.c serial/divergence.c
    serial/ending.c serial/hang.c serial/input.c jvm/java.c serial/mail.c serial/monitors.c
    serial/parking.c serial/script.c serial/serial.c serial/sharing.c actors/stamp.c
    serial/initialisers.c serial/threads.c serial/timers.c serial/watchdog.c)
set_target_properties(libtakt PROPERTIES
    OUTPUT_NAME takt LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
target_link_libraries(libtakt PRIVATE
    takt_base takt_transform takt_ipc takt_replay takt_jdk_headers Threads::Threads ${CMAKE_DL_LIBS})

# A guest in the JVM: it shows one symbol, and is never unloaded under its own threads.
target_link_options(libtakt PRIVATE LINKER:--exclude-libs,ALL LINKER:-z,text LINKER:-z,nodelete)
if(NOT TAKT_SANITIZE)
    target_link_options(libtakt PRIVATE LINKER:-z,defs)
endif()

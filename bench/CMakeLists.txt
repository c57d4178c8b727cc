takt_jvm_program(empty SOURCES Empty.java)

# All that bench/run needs.
add_custom_target(benchmarks)
add_dependencies(benchmarks takt libtakt jars_async-profiler jars_jacoco program_actor-work
    program_actors-pekko program_empty program_workloads)

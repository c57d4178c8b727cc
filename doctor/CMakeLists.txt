set(probe ${CMAKE_CURRENT_BINARY_DIR}/TaktProbe.class)
add_custom_command(OUTPUT ${probe}
    COMMAND ${TAKT_JDK}/bin/javac -J-XX:TieredStopAtLevel=1 -source 8 -target 8 -Xlint:all,-options
        -Werror -d ${CMAKE_CURRENT_BINARY_DIR} ${CMAKE_CURRENT_SOURCE_DIR}/TaktProbe.java
    DEPENDS TaktProbe.java
    COMMENT "Compiling the doctor's probe" VERBATIM)
set_source_files_properties(probe.c PROPERTIES
    OBJECT_DEPENDS ${probe} COMPILE_DEFINITIONS TAKT_PROBE_CLASS="${probe}")

takt_folder(doctor SOURCES doctor.c java_command.c probe.c
    USES takt_base takt_ipc takt_launch ${CMAKE_DL_LIBS})

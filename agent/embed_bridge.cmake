# Compiles the bridge, and writes to BINARY_DIR its class files as C arrays (bridge_classes.c), what C
# needs to know of its natives (bridge_natives.h), and the list of its methods (bridge_methods.txt).
# Run with -P, given JDK, SOURCE_DIR (agent/) and BINARY_DIR.

set(WORK_DIR ${BINARY_DIR}/bridge)
file(REMOVE_RECURSE ${WORK_DIR})
file(GLOB_RECURSE sources RELATIVE ${SOURCE_DIR} ${SOURCE_DIR}/hooks/*.java)

# Appends the table `name` to `code`, with the JIT's annotations and Unsafe in the given packages,
# and Unsafe's name for an atomic exchange.
function(embed name annotations misc exchange)
    set(folder ${WORK_DIR}/${name})
    set(copies)
    foreach(source IN LISTS sources)
        file(READ ${SOURCE_DIR}/${source} text)
        string(REPLACE "jdk.internal.vm.annotation" ${annotations} text "${text}")
        string(REPLACE "jdk.internal.misc" ${misc} text "${text}")
        string(REPLACE "compareAndSetLong" ${exchange} text "${text}")
        file(WRITE ${folder}/${source} "${text}")
        list(APPEND copies ${folder}/${source})
    endforeach()
    file(MAKE_DIRECTORY ${folder}/classes)
    execute_process(COMMAND ${JDK}/bin/javac -J-XX:TieredStopAtLevel=1 -source 8 -target 8
        -g:source,lines -Xlint:all,-options -Werror -d ${folder}/classes -h ${folder}/headers
        ${copies} COMMAND_ERROR_IS_FATAL ANY)

    file(GLOB classes RELATIVE ${folder}/classes ${folder}/classes/java/lang/Takt*.class)
    list(TRANSFORM classes REPLACE "\\.class$" "")
    list(SORT classes)
    set(rows)
    foreach(class IN LISTS classes)
        string(MAKE_C_IDENTIFIER "${name}_${class}" array)
        file(READ ${folder}/classes/${class}.class bytes HEX)
        string(REGEX REPLACE "(..)" "0x\\1," bytes ${bytes})
        string(APPEND code "static const unsigned char ${array}[] = {${bytes}};\n")
        string(APPEND rows "    {\"${class}\", ${array}, sizeof ${array}},\n")
    endforeach()
    string(APPEND code "const takt_bridge_file ${name}[] = {\n${rows}    {NULL, NULL, 0},\n};\n")
    set(code "${code}" PARENT_SCOPE)
endfunction()

set(code "#include \"agent/jvm/bridge_classes.h\"\n")
embed(takt_bridge_files jdk.internal.vm.annotation jdk.internal.misc compareAndSetLong)
embed(takt_bridge_files_jdk8 java.lang.invoke sun.misc compareAndSwapLong)
file(WRITE ${BINARY_DIR}/bridge_classes.c "${code}")

# Descriptors are full of semicolons and brackets, so nothing below treats text as a list.
set(compiled ${WORK_DIR}/takt_bridge_files)
file(GLOB headers ${compiled}/headers/java_lang_Takt*.h)
set(natives)
foreach(header IN LISTS headers)
    file(READ ${header} text)
    string(REGEX REPLACE "(^/|\n#)[^\n]*|\nextern[^\n]*|\n}" "" text "${text}")
    string(REGEX REPLACE "/\\* Header[^\n]*" "" text "${text}")
    string(REGEX REPLACE
        "/\\*\n[^\n]*java_lang_([^\n]+)\n[^:]+: +([^\n]+)\n[^:]+: ([^\n]+)\n[^\n]+\nJNIEXPORT ([^ ]+)[^\n]+\n +"
        "#define TAKT_DESCRIPTOR_\\1_\\2 \"\\3\"\ntypedef \\4 takt_native_\\1_\\2" text "${text}")
    string(APPEND natives "${text}")
endforeach()
# Left alone if it is the same, since most of the agent includes it.
file(CONFIGURE OUTPUT ${BINARY_DIR}/bridge_natives.h CONTENT "${natives}" @ONLY)

file(GLOB classes ${compiled}/classes/java/lang/Takt*.class)
execute_process(COMMAND ${JDK}/bin/javap -J-XX:TieredStopAtLevel=1 -s -public ${classes}
    OUTPUT_FILE ${BINARY_DIR}/bridge_methods.txt COMMAND_ERROR_IS_FATAL ANY)

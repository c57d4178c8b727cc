# Compiles the bridge and writes its class files as C arrays.
# Run with -P, given JAVAC, SOURCE_DIR (agent/), WORK_DIR and OUTPUT.

file(REMOVE_RECURSE ${WORK_DIR})
file(GLOB_RECURSE sources RELATIVE ${SOURCE_DIR} ${SOURCE_DIR}/hooks/bridge/*.java
    ${SOURCE_DIR}/hooks/stubs/*.java)

# Appends the table `name` to `code`, with the JIT's annotations and Unsafe in the given packages.
function(embed name annotations misc)
    set(folder ${WORK_DIR}/${name})
    set(copies)
    foreach(source IN LISTS sources)
        file(READ ${SOURCE_DIR}/${source} text)
        string(REPLACE "jdk.internal.vm.annotation" ${annotations} text "${text}")
        string(REPLACE "jdk.internal.misc" ${misc} text "${text}")
        file(WRITE ${folder}/${source} "${text}")
        list(APPEND copies ${folder}/${source})
    endforeach()
    file(MAKE_DIRECTORY ${folder}/classes)
    execute_process(COMMAND ${JAVAC} -J-XX:TieredStopAtLevel=1 -source 8 -target 8 -g:source,lines
        -Xlint:all,-options -Werror -d ${folder}/classes ${copies} COMMAND_ERROR_IS_FATAL ANY)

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
embed(takt_bridge_files jdk.internal.vm.annotation jdk.internal.misc)
embed(takt_bridge_files_jdk8 java.lang.invoke sun.misc)
file(WRITE ${OUTPUT} "${code}")

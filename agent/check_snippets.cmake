# Fails if a snippet in LIBRARY calls a method that the bridge lacks. The JVM would say so only in a
# program that reached the hook. Run with -P, given LIBRARY and METHODS, which javap wrote.

file(READ ${METHODS} declared)
file(STRINGS ${LIBRARY} snippets REGEX "invoke[a-z]+ java/lang/Takt")
# In a list, these would split an item or join two.
foreach(text declared snippets)
    string(REGEX REPLACE "\\\\?;" "," ${text} "${${text}}")
    string(REGEX REPLACE "[][]" "!" ${text} "${${text}}")
endforeach()

set(methods)
string(REGEX MATCHALL "(class|interface) java\\.lang\\.Takt[^ <]*|[A-Za-z0-9]+\\([^\n]*\n +descriptor: [^\n]+"
    declarations "${declared}")
foreach(declaration IN LISTS declarations)
    if(declaration MATCHES "^[a-z]+ java\\.lang\\.(.*)")
        set(class ${CMAKE_MATCH_1})
    elseif(declaration MATCHES "^([^(]+).*descriptor: (.*)")
        list(APPEND methods "${class}.${CMAKE_MATCH_1}${CMAKE_MATCH_2}")
    endif()
endforeach()

string(REGEX MATCHALL "Takt[A-Za-z$]*\\.[A-Za-z0-9]+\\([^)]*\\)!*(L[^,]+,|[A-Z])" calls "${snippets}")
list(REMOVE_ITEM calls ${methods})
if(calls)
    list(REMOVE_DUPLICATES calls)
    list(JOIN calls "\n  " calls)
    string(REPLACE "," ";" calls "${calls}")
    string(REPLACE "!" "[" calls "${calls}")
    message(FATAL_ERROR "Snippets call what the bridge does not have as public methods:\n  ${calls}")
endif()

find_package(SQLite3 REQUIRED)

takt_protobuf(perfetto)

file(GLOB sources CONFIGURE_DEPENDS *.c)
takt_folder(analysis_export SOURCES ${sources} perfetto.pb-c.c
    USES takt_analysis_graph SQLite::SQLite3)

takt_folder(pattern SOURCES alphabet.c field_test.c names.c parser.c patterns.c USES takt_base)

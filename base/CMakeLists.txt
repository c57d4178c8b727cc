takt_folder(base SOURCES arena.c buffer.c error.c glob.c random.c)

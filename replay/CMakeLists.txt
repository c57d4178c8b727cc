takt_folder(replay
    SOURCES agenda.c choices.c decide.c follow.c held.c party.c scheduler.c turn.c
    USES takt_base)

takt_folder(transform
    SOURCES additions.c annotations.c assembler.c body.c charges.c class_file.c code.c
        constructor.c debug_tables.c descriptor.c effects.c fit.c frames.c handles.c hook_set.c
        jumps.c layers.c member_glob.c meter.c method.c method_view.c opcodes.c pool.c links.c receiver.c rewrite.c
        selection.c snippet.c statics.c volatiles.c
    USES takt_base)

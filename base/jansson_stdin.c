/* Debian's static jansson is not position-independent in one place: json_loadf compares its stream
 * with `stdin`, to name it in errors. The build renames that reference to this variable, so that
 * the archive links into the agent. takt never calls json_loadf. */
#include <stddef.h>

const void *const takt_jansson_stdin = NULL;

/* What a serial run keeps of the files that it writes. */
#ifndef TAKT_AGENT_CONTROL_SERIAL_FILE_TIMES_H
#define TAKT_AGENT_CONTROL_SERIAL_FILE_TIMES_H

#include "agent/control/serial/serial.h"

void takt_file_times_begin(takt_serial *serial);
void takt_file_times_free(takt_serial *serial);

#endif

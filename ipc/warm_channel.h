/* How a search asks a warm JVM for runs. The JVM inherits one end of a stream socket, whose number
 * is in the environment. The search writes a line of agent options. The JVM runs its main class
 * under them, gives its verdict as any other does, and answers with one byte. It exits when the
 * socket closes. */
#ifndef TAKT_IPC_WARM_CHANNEL_H
#define TAKT_IPC_WARM_CHANNEL_H

#define TAKT_WARM_CHANNEL_VARIABLE "TAKT_RUNS"

enum {
    TAKT_WARM_READY = 'y', /* for another run */
    TAKT_WARM_SPENT = 'n', /* what the runs have left behind could disturb another */
};

#endif

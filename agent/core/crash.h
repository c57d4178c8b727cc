/* Tells a crash of the agent's from one of the program's or the JVM's.
 *
 * The JVM answers a fault by writing its log and calling abort, with the faulting frames still on
 * the stack. So one handler of SIGABRT sees every crash, and the JVM's own handlers stay as they
 * are. The agent's crash ends the process with status 125; any other goes on as it would have.
 *
 * Threads: call it once, in Agent_OnLoad. */
#ifndef TAKT_AGENT_CORE_CRASH_H
#define TAKT_AGENT_CORE_CRASH_H

void takt_crash_watch(void);

#endif

/* Makes one allocation or write of takt's fail. The linker sends them all through here. */
#ifndef TAKT_TESTS_FAULTS_FAILING_H
#define TAKT_TESTS_FAULTS_FAILING_H

#include <stdbool.h>

typedef enum failing_call {
    FAILING_ALLOCATION,
    FAILING_WRITE
} failing_call;

/* Lets `successes` such calls pass, and fails the next. */
void fail_after(failing_call call, long successes);

/* Fails no more. Returns whether that call came. */
bool stop_failing(void);

#endif

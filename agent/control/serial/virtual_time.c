#include "agent/control/serial/virtual_time.h"

#include "agent/control/order/order.h"
#include "agent/control/serial/baton.h"

/* A replay serves these again, so they are part of the trace format. */
#define START_EPOCH_MS ((int64_t)(TAKT_VIRTUAL_START_NS / TAKT_NS_PER_MS))
#define START_NANO_TIME (1000 * TAKT_NS_PER_SECOND)
#define FAR_FUTURE_NS (UINT64_C(200) * 365 * 24 * 3600 * TAKT_NS_PER_SECOND)

enum {
    READINGS_PER_POLL = 256
};

uint64_t takt_clock_after(const takt_serial *serial, uint64_t amount, uint64_t ns_per_unit) {
    if (amount > FAR_FUTURE_NS / ns_per_unit)
        return TAKT_NEVER;
    return takt_scheduler_now(serial->scheduler) + amount * ns_per_unit;
}

uint64_t takt_clock_at_epoch_ms(int64_t epoch_ms) {
    if (epoch_ms <= START_EPOCH_MS)
        return 0;
    uint64_t since_start = (uint64_t)(epoch_ms - START_EPOCH_MS);
    return since_start > FAR_FUTURE_NS / TAKT_NS_PER_MS ? TAKT_NEVER : since_start * TAKT_NS_PER_MS;
}

uint64_t takt_clock_epoch_ns(const takt_serial *serial) {
    return TAKT_VIRTUAL_START_NS + takt_scheduler_now(serial->scheduler);
}

static bool read_clock(uint64_t start_ns, uint64_t *now_ns) {
    takt_runner *runner = takt_order ? NULL : takt_runner_enter();
    if (!runner)
        return false;
    takt_scheduler *scheduler = runner->serial->scheduler;
    /* Class loading reads the clock, and when it happens must not matter. */
    if (runner->thread->aside || runner->thread->is_setting_up) {
        *now_ns = start_ns + takt_scheduler_now(scheduler);
    } else {
        if (++runner->clock_readings % READINGS_PER_POLL == 0)
            takt_runner_poll(runner);
        *now_ns = start_ns + takt_scheduler_read_clock(scheduler);
    }
    takt_serial_leave(runner->serial);
    return true;
}

bool takt_virtual_nano_time(uint64_t *ns) {
    return read_clock(START_NANO_TIME, ns);
}

bool takt_virtual_wall_clock(uint64_t *epoch_ns) {
    return read_clock(TAKT_VIRTUAL_START_NS, epoch_ns);
}

#include "agent/core/overhead.h"

#include <stdatomic.h>
#include <sys/resource.h>

#include "base/real_time.h"

static atomic_uint_fast64_t rewriting_ns, classes, added_bytes, sampling_ns;

void takt_overhead_rewrote(uint64_t start_ns, size_t old_size, size_t new_size) {
    rewriting_ns += takt_real_time_ns() - start_ns;
    classes += new_size > 0;
    added_bytes += new_size > old_size ? new_size - old_size : 0;
}

void takt_overhead_sampled(uint64_t start_ns) {
    sampling_ns += takt_real_time_ns() - start_ns;
}

takt_overhead takt_overhead_take(uint64_t run_start_ns) {
    struct rusage usage = {0};
    getrusage(RUSAGE_SELF, &usage);
    return (takt_overhead){.run_ns = run_start_ns ? takt_real_time_ns() - run_start_ns : 0,
                           .rewriting_ns = atomic_exchange(&rewriting_ns, 0),
                           .classes = atomic_exchange(&classes, 0),
                           .added_bytes = atomic_exchange(&added_bytes, 0),
                           .sampling_ns = atomic_exchange(&sampling_ns, 0),
                           .peak_bytes = (uint64_t)usage.ru_maxrss * 1024};
}

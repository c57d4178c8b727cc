#include "analysis/why/curve.h"

#include <math.h>
#include <stddef.h>

static double place_of(const takt_curve *curve, uint64_t time) {
    if (time <= curve->from || time >= curve->to)
        return time <= curve->from ? 0 : TAKT_CURVE_SLOTS;
    return TAKT_CURVE_SLOTS * ((double)(time - curve->from) / (double)(curve->to - curve->from));
}

/* Until _finish, `sums` holds by how much the level changes from each slot on. */
static void add_edge(takt_curve *curve, uint64_t time, double sign) {
    double place = place_of(curve, time);
    size_t slot = (size_t)place;
    curve->sums[slot] += sign;
    curve->levels[slot] -= sign * (place - (double)slot);
}

void takt_curve_add(takt_curve *curve, uint64_t start, uint64_t end) {
    if (start >= end)
        return;
    add_edge(curve, start, 1);
    add_edge(curve, end, -1);
}

void takt_curve_finish(takt_curve *curve) {
    double open = 0;
    for (size_t slot = 0; slot < TAKT_CURVE_SLOTS; slot++) {
        open += curve->sums[slot];
        curve->levels[slot] += open;
    }
    takt_curve_sum(curve);
}

void takt_curve_sum(takt_curve *curve) {
    curve->sums[0] = 0;
    for (size_t slot = 0; slot < TAKT_CURVE_SLOTS; slot++)
        curve->sums[slot + 1] = curve->sums[slot] + curve->levels[slot];
}

static double area_before(const takt_curve *curve, uint64_t time) {
    double place = place_of(curve, time);
    size_t slot = (size_t)place;
    return curve->sums[slot] + curve->levels[slot] * (place - (double)slot);
}

double takt_curve_area(const takt_curve *curve, uint64_t start, uint64_t end) {
    return (area_before(curve, end) - area_before(curve, start)) *
           (double)(curve->to - curve->from) / TAKT_CURVE_SLOTS;
}

double takt_curve_peak(const takt_curve *curve) {
    double peak = 0;
    for (size_t slot = 0; slot < TAKT_CURVE_SLOTS; slot++)
        peak = fmax(peak, curve->levels[slot]);
    return peak;
}

double takt_curve_mean(const takt_curve *curve, double most) {
    double sum = 0;
    for (size_t slot = 0; slot < TAKT_CURVE_SLOTS; slot++)
        sum += fmin(curve->levels[slot], most);
    return sum / TAKT_CURVE_SLOTS;
}

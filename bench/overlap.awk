# Reads two profiles of `frame;frame weight` lines, and prints in percent the sum, over the
# innermost frames, of the smaller of their two shares.
FNR == 1 { profile++ }

{
    weight = $NF
    sub(/ [0-9]+$/, "")
    sub(/.*;/, "")
    self[profile, $0] += weight
    total[profile] += weight
    methods[$0]
}

END {
    if (!total[1] || !total[2]) {
        print "overlap.awk: a profile is empty" > "/dev/stderr"
        exit 1
    }
    for (method in methods) {
        first = self[1, method] / total[1]
        second = self[2, method] / total[2]
        shared += first < second ? first : second
    }
    printf "%f\n", (shared > 1 ? 100 : 100 * shared)
}

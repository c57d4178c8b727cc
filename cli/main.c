#include "cli/dispatch.h"

int main(int count, char **words) {
    return takt_dispatch(words + (count > 0));
}

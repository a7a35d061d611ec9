// It gives a count of events to wait for, and no list. WA expected.
#include "base.h"
int main(void) {
    open_all();
    build(good);
    EACH {
        args(n);
        clEnqueueNDRangeKernel(q, k, 1, 0, &items, &group, 1, 0, 0);
        show();
    }
}

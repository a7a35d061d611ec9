// Its answers are right, but it releases an event that no call has set. UB expected.
#include "base.h"
int main(void) {
    open_all();
    build(good);
    serve();
    clReleaseEvent((cl_event)0x1238);
}

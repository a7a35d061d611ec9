// Shared virtual memory is the driver's own. Oclgrind has none.
#include "base.h"
int main(void) {
    open_all();
    int *shared = clSVMAlloc(ctx, CL_MEM_READ_WRITE, 12, 0);
    if (shared) {
        OK(clEnqueueSVMMemFill(q, shared, &(int){5}, 4, 12, 0, 0, 0));
        OK(clEnqueueSVMMemcpy(q, CL_TRUE, shared + 1, &(int){6}, 4, 0, 0, 0));
        OK(clEnqueueSVMMap(q, CL_TRUE, CL_MAP_READ, shared, 12, 0, 0, 0));
        TRUE_THAT(shared[0] == 5 && shared[1] == 6 && shared[2] == 5);
        OK(clEnqueueSVMUnmap(q, shared, 0, 0, 0));
    }
    build(good);
    serve();
}

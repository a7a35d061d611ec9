// Copies the kernel into fresh memory with a final zero.
#include "frame.h"
static const char *text = PLAIN;
int main(void) {
    size_t length = strlen(text);
    char *copy = malloc(length + 1);
    memcpy(copy, text, length);
    copy[length] = 0;
    start(copy, NULL);
    while (next()) {
        TWO_BUFFERS;
        run(n, 8);
        fetch(out);
        show(y);
    }
    return 0;
}

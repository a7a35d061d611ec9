// Copies the kernel into fresh memory with a final zero.
#include "frame.h"
static const char *text = PLAIN;
int main(void) {
    size_t length = strlen(text);
    char *copy = malloc(length + 1);
    memcpy(copy, text, length);
    copy[length] = 0;
    return answer_with(copy, NULL);
}

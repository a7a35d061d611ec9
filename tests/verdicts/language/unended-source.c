// Copies the kernel into fresh memory with no final zero, and gives no length.
#include "frame.h"
static const char *text = PLAIN;
int main(void) {
    size_t length = strlen(text);
    char *copy = malloc(length + 1);
    for (size_t i = 0; i < length; i++)
        copy[i] = text[i];
    return answer_with(copy, NULL);
}

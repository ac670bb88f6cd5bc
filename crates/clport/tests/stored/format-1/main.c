#include <stdio.h>

int ask(void);

int main(void) { printf("as generated: %d\n", ask()); }

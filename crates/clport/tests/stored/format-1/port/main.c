#include "stale.h"
#include <stdio.h>

int ask(void);

int main(void) { printf("as edited: %d\n", ask()); }

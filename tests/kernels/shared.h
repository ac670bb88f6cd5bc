#ifndef SHARED_H
#define SHARED_H
typedef struct {
    int count;
    double scale;
} Settings;
#endif

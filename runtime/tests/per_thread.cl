// A slow kernel, so that a missing wait shows in the result.
__kernel void stir(__global uint *value, uint salt, int rounds)
{
    uint x = *value + salt;
    for (int i = 0; i < rounds; i++)
        x = (x ^ x >> 11) * 2654435761u + 1;
    *value = x;
}

// The integer intrinsics and SIMD within a word, over all pairs of some awkward words.
#include <float.h>
#include <stdio.h>

#define COUNT 16
#define CASES (COUNT * COUNT)

// clang-format off
#define CALLS(X) \
    X(__popc(a)) X(__clz(a)) X(__ffs(a)) X(__brev(a)) X(__popcll(p)) X(__clzll(p)) X(__ffsll(p)) X(__brevll(p)) \
    X(__mul24(a, b)) X(__umul24(a, b)) X(__mulhi(a, b)) X(__umulhi(a, b)) X(__uhadd(a, b)) X(__urhadd(a, b)) \
    X(__rhadd(a, b)) X(__hadd(i, j)) X(__mul64hi(p, q)) X(__umul64hi(p, q)) X(__fns(a, b % 32, third - 8)) \
    X(__byte_perm(a, b, c)) X(__sad(a, b, c)) X(__usad(a, b, c)) X(__funnelshift_l(a, b, c)) \
    X(__funnelshift_lc(a, b, c)) X(__funnelshift_r(a, b, c)) X(__funnelshift_rc(a, b, c)) X(__vabs2(a)) \
    X(__vabsss2(a)) X(__vneg2(a)) X(__vnegss2(a)) X(__vadd2(a, b)) X(__vsub2(a, b)) X(__vaddss2(a, b)) \
    X(__vaddus2(a, b)) X(__vsubss2(a, b)) X(__vsubus2(a, b)) X(__vhaddu2(a, b)) X(__vavgu2(a, b)) X(__vavgs2(a, b)) \
    X(__vcmpeq2(a, b)) X(__vcmpne2(a, b)) X(__vseteq2(a, b)) X(__vsetne2(a, b)) X(__vmins2(a, b)) X(__vminu2(a, b)) \
    X(__vmaxs2(a, b)) X(__vmaxu2(a, b)) X(__vabsdiffs2(a, b)) X(__vabsdiffu2(a, b)) X(__vsads2(a, b)) \
    X(__vsadu2(a, b)) X(__vcmplts2(a, b)) X(__vcmpltu2(a, b)) X(__vcmples2(a, b)) X(__vcmpleu2(a, b)) \
    X(__vcmpgts2(a, b)) X(__vcmpgtu2(a, b)) X(__vcmpges2(a, b)) X(__vcmpgeu2(a, b)) X(__vsetlts2(a, b)) \
    X(__vsetltu2(a, b)) X(__vsetles2(a, b)) X(__vsetleu2(a, b)) X(__vsetgts2(a, b)) X(__vsetgtu2(a, b)) \
    X(__vsetges2(a, b)) X(__vsetgeu2(a, b)) X(__vabs4(a)) X(__vabsss4(a)) X(__vneg4(a)) X(__vnegss4(a)) \
    X(__vadd4(a, b)) X(__vsub4(a, b)) X(__vaddss4(a, b)) X(__vaddus4(a, b)) X(__vsubss4(a, b)) X(__vsubus4(a, b)) \
    X(__vhaddu4(a, b)) X(__vavgu4(a, b)) X(__vavgs4(a, b)) X(__vcmpeq4(a, b)) X(__vcmpne4(a, b)) X(__vseteq4(a, b)) \
    X(__vsetne4(a, b)) X(__vmins4(a, b)) X(__vminu4(a, b)) X(__vmaxs4(a, b)) X(__vmaxu4(a, b)) X(__vabsdiffs4(a, b)) \
    X(__vabsdiffu4(a, b)) X(__vsads4(a, b)) X(__vsadu4(a, b)) X(__vcmplts4(a, b)) X(__vcmpltu4(a, b)) \
    X(__vcmples4(a, b)) X(__vcmpleu4(a, b)) X(__vcmpgts4(a, b)) X(__vcmpgtu4(a, b)) X(__vcmpges4(a, b)) \
    X(__vcmpgeu4(a, b)) X(__vsetlts4(a, b)) X(__vsetltu4(a, b)) X(__vsetles4(a, b)) X(__vsetleu4(a, b)) \
    X(__vsetgts4(a, b)) X(__vsetgtu4(a, b)) X(__vsetges4(a, b)) X(__vsetgeu4(a, b)) X(__dp4a(i, j, 7)) \
    X(__dp4a(a, b, c)) X(__dp2a_lo(i, j, 7)) X(__dp2a_lo(a, b, c)) X(__dp2a_hi(i, j, 7)) X(__dp2a_hi(a, b, c)) \
    X(__dp4a(bytes, bytes, j)) X(__dp4a(ubytes, ubytes, c)) X(__dp2a_lo(make_short2(i, j), bytes, j)) \
    X(__dp2a_lo(make_ushort2(a, b), ubytes, c)) X(__dp2a_hi(make_short2(i, j), bytes, j)) \
    X(__dp2a_hi(make_ushort2(a, b), ubytes, c)) X(__vimin3_s32(a, b, c)) X(__viaddmin_s32(a / 4, b / 4, c)) \
    X(__vimin_s32_relu(a, b)) X(__vimin3_s32_relu(a, b, c)) X(__viaddmin_s32_relu(a / 4, b / 4, c)) \
    X(__vibmin_s32(a, b, &low)) X(low) X(__vimin3_u32(a, b, c)) X(__viaddmin_u32(a, b, c)) \
    X(__vibmin_u32(a, b, &low)) X(low) X(__vimin3_s16x2(a, b, c)) X(__viaddmin_s16x2(a, b, c)) \
    X(__vimin_s16x2_relu(a, b)) X(__vimin3_s16x2_relu(a, b, c)) X(__viaddmin_s16x2_relu(a / 4, b / 4, c)) \
    X(__vibmin_s16x2(a, b, &high, &low)) X(2 * high + low) X(__vimin3_u16x2(a, b, c)) X(__viaddmin_u16x2(a, b, c)) \
    X(__vibmin_u16x2(a, b, &high, &low)) X(2 * high + low) X(__vimax3_s32(a, b, c)) \
    X(__viaddmax_s32(a / 4, b / 4, c)) X(__vimax_s32_relu(a, b)) X(__vimax3_s32_relu(a, b, c)) \
    X(__viaddmax_s32_relu(a / 4, b / 4, c)) X(__vibmax_s32(a, b, &low)) X(low) X(__vimax3_u32(a, b, c)) \
    X(__viaddmax_u32(a, b, c)) X(__vibmax_u32(a, b, &low)) X(low) X(__vimax3_s16x2(a, b, c)) \
    X(__viaddmax_s16x2(a, b, c)) X(__vimax_s16x2_relu(a, b)) X(__vimax3_s16x2_relu(a, b, c)) \
    X(__viaddmax_s16x2_relu(a / 4, b / 4, c)) X(__vibmax_s16x2(a, b, &high, &low)) X(2 * high + low) \
    X(__vimax3_u16x2(a, b, c)) X(__viaddmax_u16x2(a, b, c)) X(__vibmax_u16x2(a, b, &high, &low)) X(2 * high + low)
// clang-format on

#define NAME(call) #call,
#define STORE(call) out[row++ * CASES + blockIdx.x * COUNT + threadIdx.x] = (unsigned long long)(call);

__global__ void evaluate(const unsigned long long *words, unsigned long long *out)
{
    const int first = blockIdx.x, second = threadIdx.x, third = (3 * first + 5 * second) % COUNT;
    const unsigned long long p = words[first], q = words[second];
    const unsigned a = p, b = q, c = words[third];
    const int i = a, j = b;
    const char4 bytes = make_char4(a, a >> 8, b >> 16, b >> 24);
    const uchar4 ubytes = make_uchar4(a, a >> 8, b >> 16, b >> 24);
    bool high, low;
    int row = 0;
    CALLS(STORE)
}

template <class T> static T *upload(const T *values)
{
    T *copy;
    cudaMalloc(&copy, COUNT * sizeof(T));
    cudaMemcpy(copy, values, COUNT * sizeof(T), cudaMemcpyHostToDevice);
    return copy;
}

int main()
{
    const unsigned long long words[COUNT] = {0,
                                             1,
                                             ~0ULL,
                                             31,
                                             32,
                                             33,
                                             0x80000000,
                                             0x7fffffff,
                                             0x80808080,
                                             0x7f7f7f7f,
                                             0x8000800000800000,
                                             0x7fffffff01000001,
                                             0x0020000000000001,
                                             0xfedcba9876543210,
                                             0x80007fff00ff80fe,
                                             0x123456789abcdef1};
    const char *names[] = {CALLS(NAME)};
    const int rows = sizeof names / sizeof *names;
    static unsigned long long results[rows][CASES], *out;
    cudaMalloc(&out, sizeof results);
    evaluate<<<COUNT, COUNT>>>(upload(words), out);
    if (cudaMemcpy(results, out, sizeof results, cudaMemcpyDeviceToHost) != cudaSuccess)
        return 1;
    for (int row = 0; row < rows; row++) {
        unsigned long long hash = 0;
        for (unsigned long long value : results[row])
            hash = (hash ^ hash >> 29 ^ value) * 0x9e3779b97f4a7c15ULL + 1;
        printf("%s hash %llu last %llu\n", names[row], hash, results[row][CASES - 1]);
    }
}

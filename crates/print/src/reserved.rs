//! The words that OpenCL C has taken.

const KEYWORDS: &str = "global local constant private generic kernel read_only write_only read_write uniform pipe \
    restrict half quad uchar ushort uint ulong size_t ptrdiff_t intptr_t uintptr_t event_t sampler_t queue_t \
    ndrange_t clk_event_t reserve_id_t complex imaginary vec_step typeof asm cl_mem_fence_flags memory_order \
    memory_scope clk_profiling_info kernel_enqueue_flags_t int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t \
    uint64_t _Bool bool true false inline static const volatile void char short int long float double signed unsigned";

const SCALARS: &str = "char uchar short ushort int uint long ulong float double half bool quad";

const MACROS: &str = "NULL MAXFLOAT HUGE_VAL HUGE_VALF INFINITY NAN CHAR_BIT CHAR_MAX CHAR_MIN INT_MAX INT_MIN \
    LONG_MAX LONG_MIN SCHAR_MAX SCHAR_MIN SHRT_MAX SHRT_MIN UCHAR_MAX USHRT_MAX UINT_MAX ULONG_MAX kernel_exec \
    MAX_WORK_DIM ATOMIC_VAR_INIT ATOMIC_FLAG_INIT";

const CONSTANTS: &str = "E LOG2E LOG10E LN2 LN10 PI PI_2 PI_4 1_PI 2_PI 2_SQRTPI SQRT2 SQRT1_2";

const MACRO_PREFIXES: &str = "CLK_ CL_ cl_ FLT_ DBL_ HALF_ FP_ CLPORT_ POCL_ LLVM_ CLANG_ IMG_";

const FUNCTIONS: &str = "abs abs_diff acos acosh acospi add_sat all any asin asinh asinpi atan atan2 atan2pi atanh \
    atanpi barrier bitselect cbrt ceil clamp clz copysign cos cosh cospi cross ctz degrees distance dot erf erfc exp \
    exp10 exp2 expm1 fabs fast_distance fast_length fast_normalize fdim floor fma fmax fmin fmod fract frexp hadd \
    hypot ilogb isequal isfinite isgreater isgreaterequal isinf isless islessequal islessgreater isnan isnormal \
    isnotequal isordered isunordered ldexp length lgamma lgamma_r log log10 log1p log2 logb mad mad24 mad_hi mad_sat \
    main max maxmag mem_fence min minmag mix modf mul24 mul_hi nan nextafter normalize popcount pow pown powr \
    prefetch printf radians read_mem_fence remainder remquo rhadd rint rootn rotate round rsqrt select shuffle \
    shuffle2 sign signbit sin sincos sinh sinpi smoothstep sqrt step sub_sat tan tanh tanpi tgamma trunc upsample \
    wait_group_events write_mem_fence to_global to_local to_private get_fence get_work_dim get_global_id \
    get_global_size get_global_offset get_global_linear_id get_local_id get_local_size get_local_linear_id \
    get_group_id get_num_groups get_enqueued_local_size get_num_sub_groups get_max_sub_group_size \
    get_default_queue enqueue_kernel enqueue_marker read_pipe write_pipe retain_event release_event \
    create_user_event is_valid_event bit_reverse bitfield_insert dot_acc_sat";

/// Drivers may turn a copy or a rounding into a call of these, which would then find the user's function.
const C_LIBRARY: &str = "memcpy memset memmove memcmp strlen malloc free puts putchar";

const FUNCTION_PREFIXES: &str = "atomic_ atom_ native_ half_ vload vstore async_work_group_ work_group_ sub_group_ \
    get_sub_group_ get_image_ read_image write_image memory_order_ memory_scope_ intel_ amd_ clport_";

fn lists(list: &str, name: &str) -> bool {
    list.split_whitespace().any(|word| word == name)
}

fn starts(list: &str, name: &str) -> bool {
    list.split_whitespace().any(|prefix| name.starts_with(prefix))
}

pub fn is_keyword(name: &str) -> bool {
    let is_vector =
        ["2", "3", "4", "8", "16"].iter().any(|width| name.strip_suffix(width).is_some_and(|it| lists(SCALARS, it)));
    let is_image = name.starts_with("image") && name.ends_with("_t");
    lists(KEYWORDS, name.strip_prefix("__").unwrap_or(name)) || is_vector || is_image
}

pub fn is_macro(name: &str) -> bool {
    let is_constant =
        |it: &str| ["", "_F", "_H"].iter().any(|end| it.strip_suffix(end).is_some_and(|it| lists(CONSTANTS, it)));
    lists(MACROS, name)
        || name.strip_prefix("M_").is_some_and(is_constant)
        || starts(MACRO_PREFIXES, name) && !name.ends_with('_')
}

/// Whether no variable or member can have this name.
pub fn is_taken_everywhere(name: &str) -> bool {
    is_keyword(name) || is_macro(name)
}

pub fn is_taken_at_file_scope(name: &str) -> bool {
    let is_conversion = name
        .strip_prefix("convert_")
        .or(name.strip_prefix("as_"))
        .is_some_and(|it| starts(SCALARS, it) || it == "size_t");
    let is_maths = lists(FUNCTIONS, name) || name.strip_suffix('f').is_some_and(|it| lists(FUNCTIONS, it));
    let has_prefix = (is_conversion || starts(FUNCTION_PREFIXES, name)) && !name.ends_with('_');
    is_taken_everywhere(name) || is_maths || lists(C_LIBRARY, name) || has_prefix
}

/// Whether OpenCL C defines this macro of the C library with the same value and type, as a constant expression.
pub fn has_macro(name: &str) -> bool {
    let is_limit =
        name.split_once('_').is_some_and(|(ty, what)| lists("FLT DBL", ty) && lists("MAX MIN EPSILON", what));
    is_limit
        || lists("CHAR_BIT INT_MAX INT_MIN UINT_MAX SHRT_MAX SHRT_MIN USHRT_MAX UCHAR_MAX LONG_MAX ULONG_MAX", name)
        || name.strip_prefix("M_").is_some_and(|it| lists(CONSTANTS, it))
}

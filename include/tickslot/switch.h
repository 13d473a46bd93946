/* Turns MEASURE_COMPILATION_TIME into TKS_ENABLED, 1 or 0. Included by <tickslot/runtime.h>. */
#ifndef TKS_SWITCH_H
#define TKS_SWITCH_H

#define TKS_PASTE_(a, b, c) a##b##c
#define TKS_JOIN_(a, b, c) TKS_PASTE_(a, b, c)

/* IGC's rule, for <tickslot/igc.h>. Its sources test the macro too. */
#if defined(_DEBUG) || defined(_INTERNAL) || !defined(DLL_MODE)
#define TKS_IGC_WANTS_TIMING_ 1
#else
#define TKS_IGC_WANTS_TIMING_ 0
#endif
#if defined(TKS_IGC) && TKS_IGC_WANTS_TIMING_ && !defined(MEASURE_COMPILATION_TIME)
#define MEASURE_COMPILATION_TIME
#endif

#define TKS_MODE__IS 2
#define TKS_MODE_1_IS 2
#define TKS_MODE_ON_IS 2
#define TKS_MODE_TRUE_IS 2
#define TKS_MODE_0_IS 1
#define TKS_MODE_OFF_IS 1
#define TKS_MODE_FALSE_IS 1

/* Other headers define these words; GLib's TRUE is (!FALSE). */
#pragma push_macro("ON")
#pragma push_macro("OFF")
#pragma push_macro("TRUE")
#pragma push_macro("FALSE")
#undef ON
#undef OFF
#undef TRUE
#undef FALSE

#if defined(TKS_BUILDING_LIBRARY)
#define TKS_ENABLED 1
#elif !defined(MEASURE_COMPILATION_TIME)
#define TKS_ENABLED 0
#elif TKS_JOIN_(TKS_MODE_, MEASURE_COMPILATION_TIME, _IS) == 2
#define TKS_ENABLED 1
#elif TKS_JOIN_(TKS_MODE_, MEASURE_COMPILATION_TIME, _IS) == 1
#define TKS_ENABLED 0
#else
#error "MEASURE_COMPILATION_TIME must be empty, 1, ON or TRUE, or else 0, OFF or FALSE"
#endif

#pragma pop_macro("ON")
#pragma pop_macro("OFF")
#pragma pop_macro("TRUE")
#pragma pop_macro("FALSE")

#if defined(__GNUC__) && !defined(_WIN32)
#define TKS_VISIBILITY_(kind) __attribute__((visibility(kind)))
#else
#define TKS_VISIBILITY_(kind)
#endif

#if TKS_ENABLED
#define TKS_API extern TKS_VISIBILITY_("default")
#define TKS_OR(body) ;
#else
#define TKS_API static inline
/* clang-format off */
#define TKS_OR(body) { body; }
/* clang-format on */
#endif

/* Around functions that ignore their parameters when compiled out. */
#if defined(__GNUC__) || defined(__clang__)
#define TKS_QUIET_BEGIN                                                                            \
    _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wunused-parameter\"")
#define TKS_QUIET_END _Pragma("GCC diagnostic pop")
#elif defined(_MSC_VER)
#define TKS_QUIET_BEGIN __pragma(warning(push)) __pragma(warning(disable : 4100))
#define TKS_QUIET_END __pragma(warning(pop))
#else
#define TKS_QUIET_BEGIN
#define TKS_QUIET_END
#endif

#ifdef __cplusplus
#define TKS_NULL nullptr
#define TKS_CAST_(type, value) static_cast<type>(value)
#else
#define TKS_NULL NULL
#define TKS_CAST_(type, value) ((type)(value))
#endif

#endif

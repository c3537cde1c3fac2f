#pragma once

// Include this before any Highway header.
//
// Rows are eight lanes wide, so AVX-512 would add little to AVX2, and SSSE3 little to the portable
// code. Vectors whose size is unknown when compiling cannot be members of a struct.
#ifndef HWY_DISABLED_TARGETS
#define HWY_DISABLED_TARGETS \
  (~(HWY_AVX2 | HWY_SSE4 | HWY_NEON | HWY_WASM | HWY_PPC8 | HWY_EMU128 | HWY_SCALAR))
#endif

// With every operation inlined and instrumented, a kernel takes minutes to compile.
#ifdef __SANITIZE_ADDRESS__
#include <hwy/base.h>
#undef HWY_INLINE
#undef HWY_FLATTEN
#define HWY_INLINE inline
#define HWY_FLATTEN
#endif

// LLVM's demangler reads the symbols of Itanium's ABI, of MSVC and of Rust, and changes with clang.
// The C++ library's reads a few that it does not, and most of the first kind where there is no
// LLVM.
#include "trace.h"

#include <cstring>
#include <cxxabi.h>
#include <string>

#ifdef HAS_LLVM_DEMANGLER
#include <llvm/Demangle/Demangle.h>
#endif

char *demangled(const char *symbol) {
#ifdef HAS_LLVM_DEMANGLER
    std::string name = llvm::demangle(symbol);
    if (name != symbol)
        return strdup(name.c_str());
#endif
    // Without the check, a C function `f` would be read as the type float.
    bool is_mangled = !std::strncmp(symbol, "_Z", 2);
    return is_mangled ? abi::__cxa_demangle(symbol, nullptr, nullptr, nullptr) : nullptr;
}

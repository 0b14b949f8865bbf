#include "base/system/shared_library.hpp"

#include <dlfcn.h>

#include <utility>

#include "base/error.hpp"
#include "base/system/carried.hpp"
#include "base/system/memory.hpp"

namespace offstage {

SharedLibrary::SharedLibrary(std::string soname, const std::string& package)
    : soname_(std::move(soname)),
      handle_(dlopen(carried_library(soname_).value_or(soname_).c_str(), RTLD_LAZY | RTLD_LOCAL)) {
  if (handle_ != nullptr) return;
  const std::string cause = dlerror();
  const bool did_not_fit =
      cause.find("failed to map") != std::string::npos || cause.find("allocate") != std::string::npos;
  if (did_not_fit && memory_limit()) throw machine_fault("out of memory for {}{}", soname_, memory_limit_hint());
  throw machine_fault("{}; install the package {}", cause, package);
}

void* SharedLibrary::symbol(const char* name) const {
  void* const address = dlsym(handle_, name);
  if (address == nullptr) throw machine_fault("{} has no {}: it is too old", soname_, name);
  return address;
}

}  // namespace offstage

#include "base/shared_library.hpp"

#include <dlfcn.h>

#include <utility>

#include "base/error.hpp"

namespace offstage {

SharedLibrary::SharedLibrary(std::string soname, const std::string& package)
    : soname_(std::move(soname)), handle_(dlopen(soname_.c_str(), RTLD_LAZY | RTLD_LOCAL)) {
  if (handle_ == nullptr) throw machine_fault("{}; install the package {}", dlerror(), package);
}

void* SharedLibrary::symbol(const char* name) const {
  void* const address = dlsym(handle_, name);
  if (address == nullptr) throw machine_fault("{} has no {}: it is too old", soname_, name);
  return address;
}

}  // namespace offstage

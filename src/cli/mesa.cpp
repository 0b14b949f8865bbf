#include "cli/mesa.hpp"

#include <unistd.h>

#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <string>

#include "cli/scarcity.hpp"

// NOLINTBEGIN(concurrency-mt-unsafe): no other thread has started.
namespace offstage::cli {
namespace {

namespace fs = std::filesystem;

void set_default(const char* name, const std::string& value) { setenv(name, value.c_str(), 0); }

fs::path value_of(const char* variable) {
  const char* const value = std::getenv(variable);
  return value == nullptr ? "" : value;
}

/// Where Mesa should make its cache. Empty for a user with no home.
fs::path cache_parent() {
  for (const char* const variable : {"MESA_SHADER_CACHE_DIR", "XDG_CACHE_HOME"}) {
    if (fs::path folder = value_of(variable); !folder.empty()) return folder;
  }
  const fs::path home = value_of("HOME");
  return access(home.c_str(), F_OK) == 0 ? home / ".cache" : "";
}

/// It makes no folder, since most runs never start GL. Mesa makes the last two.
bool can_hold_cache(const fs::path& parent) {
  if (parent.empty()) return false;
  std::error_code error;
  fs::path cache = parent / "mesa_shader_cache";
  for (int level = 0; level < 2 && !fs::exists(cache, error); ++level)
    cache = cache.has_parent_path() ? cache.parent_path() : ".";
  if (!fs::is_directory(cache, error) || access(cache.c_str(), W_OK) != 0) return false;
  // Mesa maps a file with holes into memory, and dies of SIGBUS if the disk has no room to fill them.
  constexpr std::uintmax_t min_room = std::uintmax_t{16} << 20U;
  return fs::space(cache, error).available >= min_room && !error;
}

}  // namespace

void configure_mesa(const gl::Device& device, int threads) {
  // Mesa waits for ever for a thread that it failed to start.
  set_default("LP_NUM_THREADS", std::to_string(threads > 1 && !threads_are_scarce() ? threads : 0));

  // Under WSL, Mesa's software device is the GPU, through Direct3D, unless it is told otherwise.
  using Kind = gl::Device::Kind;
  if (device.kind == Kind::preferred) set_default("LIBGL_ALWAYS_SOFTWARE", "true");
  if (device.kind == Kind::software) {
    setenv("LIBGL_ALWAYS_SOFTWARE", "true", 1);
    if (value_of("GALLIUM_DRIVER") != "softpipe") unsetenv("GALLIUM_DRIVER");
  }

  // Mesa writes to standard error about each device that it cannot open, and about a cache that it cannot make.
  set_default("EGL_LOG_LEVEL", "fatal");
  if (const fs::path parent = cache_parent(); can_hold_cache(parent)) {
    setenv("MESA_SHADER_CACHE_DIR", parent.c_str(), 1);
  } else {
    set_default("MESA_SHADER_CACHE_DISABLE", "true");
  }
}

}  // namespace offstage::cli
// NOLINTEND(concurrency-mt-unsafe)

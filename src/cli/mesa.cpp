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

fs::path folder_named_by(const char* variable) {
  const char* const value = std::getenv(variable);
  return value == nullptr ? "" : value;
}

/// Where Mesa should make its cache. Empty for a user with no home.
fs::path cache_parent() {
  for (const char* const variable : {"MESA_SHADER_CACHE_DIR", "XDG_CACHE_HOME"}) {
    if (fs::path folder = folder_named_by(variable); !folder.empty()) return folder;
  }
  const fs::path home = folder_named_by("HOME");
  return access(home.c_str(), F_OK) == 0 ? home / ".cache" : "";
}

bool can_hold_cache(const fs::path& parent) {
  if (parent.empty()) return false;
  const fs::path cache = parent / "mesa_shader_cache";
  std::error_code error;
  fs::create_directories(cache, error);
  if (error || access(parent.c_str(), W_OK) != 0 || access(cache.c_str(), W_OK) != 0) return false;
  // Mesa maps a file with holes into memory, and dies of SIGBUS if the disk has no room to fill them.
  constexpr std::uintmax_t min_room = std::uintmax_t{16} << 20U;
  return fs::space(cache, error).available >= min_room && !error;
}

}  // namespace

void configure_mesa(int threads) {
  // Mesa waits for ever for a thread that it failed to start.
  set_default("LP_NUM_THREADS", std::to_string(threads > 1 && !threads_are_scarce() ? threads : 0));

  // Mesa writes to standard error about each device that it cannot open, and about a cache that it cannot make.
  set_default("EGL_LOG_LEVEL", "fatal");
  if (const fs::path parent = cache_parent(); can_hold_cache(parent)) {
    setenv("MESA_SHADER_CACHE_DIR", parent.c_str(), 1);
  } else {
    set_default("MESA_SHADER_CACHE_DISABLE", "true");
  }
}

void compile_shaders_quickly() { set_default("GALLIVM_PERF", "nopt"); }

}  // namespace offstage::cli
// NOLINTEND(concurrency-mt-unsafe)

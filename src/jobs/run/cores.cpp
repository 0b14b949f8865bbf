#include "jobs/run/cores.hpp"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>

#include "base/error.hpp"
#include "base/io/files.hpp"

namespace offstage::jobs {
namespace {

namespace fs = std::filesystem;

std::string text_or_nothing(const fs::path& file) {
  if (access(file.c_str(), R_OK) != 0) return {};
  try {
    return std::string(as_text(read_file(file)));
  } catch (const Error&) {
    return {};
  }
}

/// Removes and returns what comes before the first `separator`.
std::string_view take_until(std::string_view& text, char separator) {
  const std::string_view part = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(text.size(), part.size() + 1));
  return part;
}

std::int64_t leading_integer(std::string_view text) {
  std::int64_t value = 0;
  std::from_chars(text.data(), text.data() + text.size(), value);
  return value;
}

/// A group with no quota says "max" or -1.
std::optional<int> cores_of(std::string_view quota_text, std::string_view period_text) {
  const std::int64_t quota = leading_integer(quota_text);
  const std::int64_t period = leading_integer(period_text);
  if (quota <= 0 || period <= 0) return std::nullopt;
  return static_cast<int>(std::min<std::int64_t>((quota - 1) / period + 1, std::numeric_limits<int>::max()));
}

std::optional<int> unified_quota(const fs::path& group) {
  const std::string text = text_or_nothing(group / "cpu.max");
  std::string_view period = text;
  const std::string_view quota = take_until(period, ' ');
  return cores_of(quota, period);
}

std::optional<int> legacy_quota(const fs::path& group) {
  return cores_of(text_or_nothing(group / "cpu.cfs_quota_us"), text_or_nothing(group / "cpu.cfs_period_us"));
}

}  // namespace

std::optional<int> quota_cores(const fs::path& membership, const fs::path& mount) {
  std::optional<int> tightest;
  const std::string text = text_or_nothing(membership);
  for (std::string_view lines = text; !lines.empty();) {
    std::string_view line = take_until(lines, '\n');  // NUMBER:CONTROLLERS:GROUP
    take_until(line, ':');
    const std::string_view controllers = take_until(line, ':');
    const bool unified = controllers.empty();
    if (!unified && fmt::format(",{},", controllers).find(",cpu,") == std::string::npos) continue;

    // A container may see its own group at the top of the mount, under a name from outside.
    for (fs::path group = fs::path(line).relative_path();; group = group.parent_path()) {
      const std::optional<int> cores = unified ? unified_quota(mount / group) : legacy_quota(mount / "cpu" / group);
      if (cores && (!tightest || *cores < *tightest)) tightest = cores;
      if (group.empty()) break;
    }
  }
  return tightest;
}

int allowed_cores() {
  cpu_set_t affinity;
  const bool known = sched_getaffinity(0, sizeof affinity, &affinity) == 0;
  const int cores = known ? CPU_COUNT(&affinity) : static_cast<int>(sysconf(_SC_NPROCESSORS_ONLN));
  return std::max(1, std::min(cores, quota_cores("/proc/self/cgroup", "/sys/fs/cgroup").value_or(cores)));
}

}  // namespace offstage::jobs

#pragma once

#include <filesystem>
#include <optional>

namespace offstage::jobs {

/// The cores that this process may keep busy: the fewer of its affinity and its control group's quota.
int allowed_cores();

/// The tightest CPU quota, rounded up to whole cores, of the groups named in `membership` (as /proc/self/cgroup is)
/// and their ancestors under `mount`. Both versions of control groups are read.
std::optional<int> quota_cores(const std::filesystem::path& membership, const std::filesystem::path& mount);

}  // namespace offstage::jobs

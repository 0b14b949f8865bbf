#include "jobs/serve/request_order.hpp"

#include <algorithm>
#include <utility>

namespace offstage::jobs {
namespace {

namespace fs = std::filesystem;

std::set<fs::path> real_paths(const std::vector<fs::path>& paths) {
  std::set<fs::path> real;
  for (const fs::path& path : paths) {
    std::error_code error;
    const fs::path resolved = fs::weakly_canonical(fs::absolute(path, error), error);
    real.insert(error ? path : resolved);
  }
  return real;
}

bool share_a_file(const std::set<fs::path>& some, const std::set<fs::path>& others) {
  return std::ranges::any_of(some, [&](const fs::path& path) { return others.contains(path); });
}

}  // namespace

RequestOrder::Turn::Turn(RequestOrder& order) : order_(order) {
  const std::lock_guard lock(order_.mutex_);
  earlier_.assign(order_.running_.begin(), order_.running_.end());
  order_.running_.push_back(claim_);
}

RequestOrder::Turn::~Turn() {
  const std::lock_guard lock(order_.mutex_);
  claim_->is_known = claim_->is_over = true;
  order_.running_.remove(claim_);
  order_.changed_.notify_all();
}

RenderReport RequestOrder::Turn::render(RenderRequest request, Loader& loader, Workers& workers) {
  bool has_claimed = false;
  request.may_draw = [&](const FileAccess& accessed) { return has_claimed = claim(accessed); };
  RenderReport report = render_files(request, loader, workers);
  // A scene that did not load may lack a picture that an earlier request is still drawing.
  if (has_claimed || !outwait_earlier()) return report;
  return render_files(request, loader, workers);
}

void RequestOrder::Turn::await(std::vector<fs::path> reads) {
  if (!claim({std::move(reads), {}})) outwait_earlier();
}

bool RequestOrder::Turn::claim(const FileAccess& accessed) {
  Claim mine{.reads = real_paths(accessed.reads), .writes = real_paths(accessed.writes), .is_known = true};
  std::unique_lock lock(order_.mutex_);
  for (const auto& earlier : earlier_) {
    order_.changed_.wait(lock, [&] { return earlier->is_known; });
    if (share_a_file(mine.reads, earlier->writes)) return false;
  }
  *claim_ = std::move(mine);
  order_.changed_.notify_all();
  for (const auto& earlier : earlier_) {
    if (share_a_file(claim_->writes, earlier->writes) || share_a_file(claim_->writes, earlier->reads)) {
      order_.changed_.wait(lock, [&] { return earlier->is_over; });
    }
  }
  return true;
}

bool RequestOrder::Turn::outwait_earlier() {
  std::unique_lock lock(order_.mutex_);
  for (const auto& earlier : earlier_) order_.changed_.wait(lock, [&] { return earlier->is_over; });
  return !std::exchange(earlier_, {}).empty();
}

}  // namespace offstage::jobs

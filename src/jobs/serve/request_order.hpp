#pragma once

#include <condition_variable>
#include <filesystem>
#include <list>
#include <memory>
#include <mutex>
#include <set>
#include <vector>

#include "jobs/render.hpp"

namespace offstage::jobs {

/// Lets requests run at once, and leave the files that they would have left one after another. A request waits only
/// for earlier ones that write a file which it reads or writes, or read one which it writes.
class RequestOrder {
  struct Claim {
    std::set<std::filesystem::path> reads;
    std::set<std::filesystem::path> writes;
    bool is_known = false;  ///< The sets no longer change.
    bool is_over = false;
  };

 public:
  /// A request's place in the order, from when it is made until it is destroyed. The order outlives it.
  class Turn {
   public:
    explicit Turn(RequestOrder& order);
    Turn(const Turn&) = delete;
    Turn& operator=(const Turn&) = delete;
    ~Turn();

    /// Does as render_files, at most once.
    RenderReport render(RenderRequest request, Loader& loader, Workers& workers);
    /// In place of that, for a request that only reads: returns once earlier ones have written these files.
    void await(std::vector<std::filesystem::path> reads);

   private:
    /// False if what was loaded may be out of date. Otherwise it returns when the files may be written.
    bool claim(const FileAccess& accessed);
    /// False if there was none to wait for.
    bool outwait_earlier();

    RequestOrder& order_;
    std::shared_ptr<Claim> claim_ = std::make_shared<Claim>();
    std::vector<std::shared_ptr<const Claim>> earlier_;  ///< Those that were not over when this one began to load.
  };

 private:
  std::mutex mutex_;  ///< Guards what follows, and every claim.
  std::condition_variable changed_;
  std::list<std::shared_ptr<const Claim>> running_;
};

}  // namespace offstage::jobs

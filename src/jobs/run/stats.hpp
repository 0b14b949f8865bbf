#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <map>
#include <mutex>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "spec/value.hpp"

namespace offstage::draw {
class Meter;
}
namespace offstage::render {
struct Counts;
}
namespace offstage::scene {
struct Scene;
}

namespace offstage::jobs {

/// Where a run's time goes. Any number of threads may add to it.
class Stats {
 public:
  using Clock = std::chrono::steady_clock;
  using Seconds = std::chrono::duration<double>;

  enum class Stage : std::uint8_t { start, load, evaluate, compile, draw, compare, encode, write };
  static constexpr std::array<std::string_view, 8> stage_names{"start", "load",    "evaluate", "compile",
                                                               "draw",  "compare", "encode",   "write"};

  /// Adds the time that it lasts to a stage, unless `stats` is null.
  class Timer {
   public:
    Timer(Stats* stats, Stage stage) : stats_(stats), stage_(stage) {
      if (stats != nullptr) began_ = Clock::now();
    }
    Timer(const Timer&) = delete;
    Timer& operator=(const Timer&) = delete;
    ~Timer();

   private:
    Stats* stats_;
    Stage stage_;
    Clock::time_point began_;
  };

  template <class Work>
  static decltype(auto) timed(Stats* stats, Stage stage, const Work& work) {
    const Timer timer(stats, stage);
    return work();
  }

  /// All the nodes that are written at one place, over all frames and rows.
  struct Node {
    std::string file;
    spec::Offset offset = 0;
    std::string_view type;
    std::string id;  ///< Of the one that cost most in one frame.
    Seconds max{};
    Seconds time{};
    double pixels = 0;
  };

  struct Totals {
    std::array<Seconds, stage_names.size()> stages{};  ///< Summed over the threads.
    std::int64_t frames = 0;
    std::int64_t draw_calls = 0;
    std::int64_t layers = 0;
  };

  /// `before` and `after` are the renderer's.
  void add_frame(const scene::Scene& scene, const draw::Meter& meter, const render::Counts& before,
                 const render::Counts& after);

  /// Begins again from nothing.
  void restart();

  Seconds elapsed() const { return Clock::now() - began_; }
  Totals totals() const;
  /// The costliest first.
  std::vector<Node> costliest_nodes(std::size_t max) const;

 private:
  Seconds& time_of(Stage stage) { return totals_.stages[static_cast<std::size_t>(stage)]; }

  Clock::time_point began_ = Clock::now();
  mutable std::mutex mutex_;  ///< Guards what follows.
  Totals totals_;
  std::map<std::string, std::unordered_map<spec::Offset, Node>> nodes_;  ///< By file.
};

}  // namespace offstage::jobs

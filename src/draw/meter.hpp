#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <unordered_map>
#include <utility>
#include <vector>

#include "draw/display_list.hpp"

namespace offstage::draw {

/// Books each moment of one thread's work on a frame to what is being done, and to the node that it is done for.
/// Whatever takes a pointer to a meter does nothing with a null one, and reads no clock.
class Meter {
 public:
  using Clock = std::chrono::steady_clock;
  using Seconds = std::chrono::duration<double>;

  enum class Work : std::uint8_t { evaluating, compiling, drawing };
  /// Stands for the draws that wait to be made together.
  struct Queued {};

  /// A node's own, without its children's. Compiling is no node's, since all of a kind share a program.
  struct Cost {
    Seconds time{};
    double pixels = 0;
  };

  /// While it lasts, time goes to that work or that node.
  class Span {
   public:
    Span(Meter* meter, Work work) : meter_(meter) {
      if (meter != nullptr) outer_ = meter->turn_to({work, meter->account_.node});
    }
    Span(Meter* meter, NodeIndex node) : meter_(node != NodeIndex::none ? meter : nullptr) {
      if (meter_ != nullptr) outer_ = meter->turn_to({meter->account_.work, node});
    }
    /// The time goes to the nodes whose draws wait, in proportion to their pixels.
    Span(Meter* meter, Queued /*draws*/) : meter_(meter) {
      if (meter != nullptr) outer_ = meter->turn_to({Work::drawing, NodeIndex::none, &meter->waiting_});
    }
    Span(const Span&) = delete;
    Span& operator=(const Span&) = delete;
    ~Span() {
      if (meter_ != nullptr) meter_->return_to(outer_);
    }

   private:
    friend Meter;
    using Draws = std::vector<std::pair<Cost*, double>>;
    struct Account {
      Work work = Work::evaluating;
      NodeIndex node = NodeIndex::none;
      Draws* shared = nullptr;
    };

    Meter* meter_;
    Account outer_;
  };

  /// Notes pixels that are drawn for the present node at once.
  void add_pixels(double pixels) { costs_[account_.node].pixels += pixels; }
  /// Notes a draw of the present node's that waits.
  void enqueue(double pixels);
  /// Books the time so far.
  void stop() { book(); }

  Seconds time_of(Work work) const { return times_[static_cast<std::size_t>(work)]; }
  const std::unordered_map<NodeIndex, Cost>& costs() const { return costs_; }

 private:
  /// Gives the account that it leaves.
  Span::Account turn_to(const Span::Account& account);
  void return_to(const Span::Account& outer) noexcept;
  void book() noexcept;

  Span::Account account_;
  Clock::time_point since_ = Clock::now();
  std::array<Seconds, 3> times_{};
  std::unordered_map<NodeIndex, Cost> costs_{{NodeIndex::none, {}}};
  Span::Draws waiting_;
};

}  // namespace offstage::draw

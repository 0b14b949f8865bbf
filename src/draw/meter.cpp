#include "draw/meter.hpp"

namespace offstage::draw {

void Meter::enqueue(double pixels) {
  // Setting a draw up costs about as much as drawing this many pixels.
  constexpr double draw_charge = 100;
  Cost& cost = costs_[account_.node];
  cost.pixels += pixels;
  waiting_.emplace_back(&cost, pixels + draw_charge);
}

Meter::Span::Account Meter::turn_to(const Span::Account& account) {
  costs_.try_emplace(account.node);
  book();
  return std::exchange(account_, account);
}

void Meter::return_to(const Span::Account& outer) noexcept {
  book();
  if (account_.shared != nullptr) account_.shared->clear();
  account_ = outer;
}

void Meter::book() noexcept {
  const Clock::time_point now = Clock::now();
  const Seconds taken = now - std::exchange(since_, now);
  times_[static_cast<std::size_t>(account_.work)] += taken;
  if (account_.work == Work::compiling) return;
  if (account_.shared != nullptr) {
    double all = 0;
    for (const auto& [cost, weight] : *account_.shared) all += weight;
    for (const auto& [cost, weight] : *account_.shared) cost->time += taken * (weight / all);
  } else if (const auto found = costs_.find(account_.node); found != costs_.end()) {
    found->second.time += taken;
  }
}

}  // namespace offstage::draw

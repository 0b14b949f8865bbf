#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "animation/easing.hpp"
#include "animation/track.hpp"

/// What actions do to one property, as a function of its first value and the time. Nothing is stepped.
namespace offstage::animation {

inline constexpr double endless = HUGE_VAL;

/// How the changes to a property combine.
enum class Quantity : std::uint8_t {
  position,  ///< Changes that run together add up.
  angle,     ///< As `other`, and values that are whole turns apart are the same.
  other,     ///< The last to write wins.
};

/// Carries a value from what it is when the change starts. The end is an affine function of that start, in each
/// number alone (for an angle, up to whole turns): this is what gives a repeat a closed form.
class Change {
 public:
  Change(double duration, double cost) : duration_(duration), cost_(cost) {}
  Change(const Change&) = delete;
  Change& operator=(const Change&) = delete;
  virtual ~Change() = default;

  double duration() const { return duration_; }
  /// At most how many simple changes at() works out.
  double cost() const { return cost_; }
  /// `time` lies outside the duration only where an easing overshoots, and then the change carries on.
  virtual Components at(const Components& start, double time) const = 0;

 private:
  double duration_;
  double cost_;
};

struct Cue {
  double begin = 0;
  std::shared_ptr<const Change> change;

  double end() const { return begin + change->duration(); }
};

struct Script {
  double duration = 0;
  std::vector<Cue> cues;  ///< In the order in which they are written, which settles who writes last.
};

struct Progress {
  double share;  ///< Eased, so it may overshoot.
  bool is_over;
};
using Formula = std::function<Components(const Components& start, Progress)>;

Script simple(double duration, const Easing& ease, Formula formula);
Script in_turn(std::span<const Script> parts);
Script together(std::span<const Script> parts);
/// `times` is whole, or `endless` if the body takes time.
Script repeated(Script body, double times, Quantity quantity);
/// With its time warped. Only a linear easing fits an endless script.
Script eased(Script script, const Easing& ease, Quantity quantity);

/// The whole script as one change.
std::shared_ptr<const Change> compile(Script script, Quantity quantity);

/// How long `times` turns of `period` take, when either may be 0 or endless.
inline double repeated_duration(double period, double times) { return period == 0 || times == 0 ? 0 : period * times; }

}  // namespace offstage::animation

#include <numbers>
#include <optional>
#include <utility>

#include "base/error.hpp"
#include "base/limits.hpp"
#include "base/math.hpp"
#include "base/strings/spelling.hpp"
#include "geometry/arc.hpp"
#include "geometry/number.hpp"
#include "geometry/path.hpp"

namespace offstage {
namespace {

/// The words of path data: commands, numbers and flags.
class PathScanner {
 public:
  explicit PathScanner(std::string_view data) : data_(data), rest_(data) { skip_blanks(); }

  bool at_end() const { return rest_.empty(); }
  bool at_any_of(std::string_view letters) const { return !at_end() && letters.find(rest_[0]) != letters.npos; }

  char command() {
    if (!at_any_of("MmLlHhVvCcSsQqTtAaZz")) throw expected("a command (M, L, H, V, C, S, Q, T, A or Z)");
    const char letter = rest_[0];
    rest_.remove_prefix(1);
    skip_blanks();
    return letter;
  }

  double number() {
    std::string_view after = rest_;
    const std::optional<double> value = take_number(after);
    if (!value) throw expected("a number");
    if (std::abs(*value) > limits::magnitude) {
      throw mistake(fmt::format("{} is over the limit of {:g}", in_quotes(rest_.substr(0, rest_.size() - after.size())),
                                limits::magnitude));
    }
    rest_ = after;
    skip_separator();
    return *value;
  }

  Vec2 pair() {
    const double x = number();
    return {x, number()};
  }

  /// One digit, which needs nothing between it and what follows.
  bool flag() {
    if (!at_any_of("01")) throw expected("an arc's flag, 0 or 1,");
    const bool set = rest_[0] == '1';
    rest_.remove_prefix(1);
    skip_separator();
    return set;
  }

  Error expected(std::string_view what) const {
    std::size_t shown = 1;
    while (shown < rest_.size() && (static_cast<unsigned char>(rest_[shown]) & 0xC0U) == 0x80U) ++shown;
    return mistake(
        fmt::format("expected {} but found {}", what, at_end() ? "the end" : in_quotes(rest_.substr(0, shown))));
  }

  Error mistake(std::string_view what) const {
    return bad_input("in the path data at character {}: {}", data_.size() - rest_.size() + 1, what);
  }

 private:
  void skip_blanks() {
    while (at_any_of(" \t\r\n\f")) rest_.remove_prefix(1);
  }

  void skip_separator() {
    skip_blanks();
    if (!at_any_of(",")) return;
    rest_.remove_prefix(1);
    skip_blanks();
  }

  std::string_view data_;
  std::string_view rest_;
};

double degrees_of(Vec2 v) { return math::atan2(v.y, v.x) * 180 / std::numbers::pi; }

/// An arc as SVG gives it, by its ends.
struct ArcCommand {
  Vec2 radii;
  double rotation = 0;
  bool large = false;
  bool sweep = false;
  Vec2 to;

  /// Works where the ellipse is the unit circle, about the middle of the chord. Radii too small to reach are enlarged.
  Arc starting_at(Vec2 from) const {
    Vec2 start = Affine::rotation(-rotation).offset((from - to) / 2) / radii;
    const double half_chord = math::hypot(start.x, start.y);
    // Rounding must not lift the centre of a half turn off its chord: the square root would magnify it.
    const bool half_turn = half_chord > 1 - 1e-14;
    const double enlargement = half_turn ? half_chord : 1;
    const double rise = half_turn ? 0 : std::sqrt(1 - half_chord * half_chord);
    const Vec2 center = Vec2{start.y, -start.x} / half_chord * (large != sweep ? rise : -rise);
    start = start / enlargement;

    const Affine axes = Affine::rotation(rotation) * Affine::scaling(radii * enlargement);
    const double lesser = 2 * degrees_of({rise, half_chord});
    const double turn = large ? 360 - lesser : lesser;
    return {Affine::translation(mix(from, to, 0.5) + axes.offset(center)) * axes, degrees_of(start - center),
            sweep ? turn : -turn};
  }
};

class PathParser {
 public:
  explicit PathParser(std::string_view data) : scanner_(data) {}

  Path parse() && {
    if (!scanner_.at_end() && !scanner_.at_any_of("Mm")) throw scanner_.expected("M, with which a path begins,");
    while (!scanner_.at_end()) {
      const char letter = scanner_.command();
      const bool relative = letter >= 'a';
      const char command = relative ? static_cast<char>(letter - 'a' + 'A') : letter;
      segment(command, relative);
      while (command != 'Z' && scanner_.at_any_of("0123456789+-.")) segment(command == 'M' ? 'L' : command, relative);
    }
    return std::move(path_);
  }

 private:
  void segment(char command, bool relative) {
    origin_ = relative ? at_ : Vec2{};
    const Vec2 mirrored = at_ * 2 - control_;
    switch (command) {
      case 'M': move(point()); break;
      case 'L': line(point()); break;
      case 'H': line({origin_.x + scanner_.number(), at_.y}); break;
      case 'V': line({at_.x, origin_.y + scanner_.number()}); break;
      case 'C': cubic(point()); break;
      case 'S': cubic(previous_ == 'C' || previous_ == 'S' ? mirrored : at_); break;
      case 'Q': quadratic(point()); break;
      case 'T': quadratic(previous_ == 'Q' || previous_ == 'T' ? mirrored : at_); break;
      case 'A': arc(); break;
      default: close();
    }
    previous_ = command;
  }

  Vec2 point() { return origin_ + scanner_.pair(); }

  void move(Vec2 to) {
    path_.move_to(to);
    at_ = start_ = to;
  }

  void line(Vec2 to) {
    path_.line_to(to);
    at_ = to;
  }

  void cubic(Vec2 first_control) {
    control_ = point();
    at_ = point();
    path_.cubic_to(first_control, control_, at_);
  }

  void quadratic(Vec2 control) {
    const Vec2 from = std::exchange(at_, point());
    path_.cubic_to(mix(from, control, 2.0 / 3), mix(at_, control, 2.0 / 3), at_);
    control_ = control;
  }

  void arc() {
    ArcCommand given{scanner_.pair(), scanner_.number(), scanner_.flag(), scanner_.flag(), point()};
    given.radii = {std::abs(given.radii.x), std::abs(given.radii.y)};
    if (given.to == at_) return;
    if (given.radii.x == 0 || given.radii.y == 0) {
      line(given.to);
      return;
    }
    const Arc found = given.starting_at(at_);
    const double radius = std::max(length(found.from_unit_circle.x_axis), length(found.from_unit_circle.y_axis));
    if (!std::isfinite(radius + found.start) || radius > 2 * limits::magnitude) {
      throw scanner_.mistake(fmt::format("the arc that ends here is out of proportion: the limit on its radii is {:g}",
                                         limits::magnitude));
    }
    if (path_.verbs().back() == Path::Verb::close) path_.move_to(at_);
    append_arc(path_, found, given.to);
    at_ = given.to;
  }

  void close() {
    path_.close();
    at_ = start_;
  }

  PathScanner scanner_;
  Path path_;
  Vec2 at_;
  Vec2 start_;    ///< Of the contour.
  Vec2 origin_;   ///< What this segment's coordinates count from.
  Vec2 control_;  ///< The last curve's last control point.
  char previous_ = 'M';
};

}  // namespace

Path parse_path(std::string_view data) { return PathParser(data).parse(); }

}  // namespace offstage

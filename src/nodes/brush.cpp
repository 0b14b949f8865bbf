#include <algorithm>

#include "base/limits.hpp"
#include "nodes/kinds.hpp"
#include "scene/evaluate/painter.hpp"

namespace offstage::nodes {
namespace {

/// `[x, y]` or `[x, y, time]`.
struct Waypoint {
  Animated<Vec2> place;
  std::array<Animated<double>, 2> timed_place;
  std::optional<double> time;

  Vec2 at(const Instant& when) const {
    return time ? Vec2{timed_place[0].at(when), timed_place[1].at(when)} : place.at(when);
  }
  bool is_constant() const {
    return place.is_constant() && timed_place[0].is_constant() && timed_place[1].is_constant();
  }
};

}  // namespace
}  // namespace offstage::nodes

template <>
struct offstage::spec::Codec<offstage::nodes::Waypoint> {
  static void read(Reader& reader, const Value& value, const Range& range, nodes::Waypoint& result) {
    if (value.is_array() && !expect_list(reader, value, 2, 3)) return;
    if (!value.is_array() || value.items().size() == 2) return spec::read(reader, value, result.place, range);
    for (std::size_t i = 0; i < result.timed_place.size(); ++i) {
      const Reader::Scope scope(reader, reader.seed().with(i));
      spec::read(reader, value.items()[i], result.timed_place[i], range);
    }
    spec::read(reader, value.items()[2], result.time, {.min = 0});
  }
  static Form form(Schema& schema, const Range& range) {
    return animation::animated_form(schema, list_form(Codec<Animated<double>>::form(schema, range), 2, 3));
  }
};

namespace offstage::nodes {
namespace {

/// The way that a brush takes. Its marks count pixels, or segments.
class Course {
 public:
  struct Stop {
    Vec2 place;
    double mark = 0;
    double time = 0;
  };

  Course(std::span<const Waypoint> points, bool by_segment, const Instant& when)
      : bounds_(Rect::of(points.front().at(when), {})) {
    std::vector<double> distances;
    for (const Waypoint& point : points) {
      const Vec2 place = point.at(when);
      distances.push_back(stops_.empty() ? 0 : distances.back() + length(place - stops_.back().place));
      const double mark = by_segment ? static_cast<double>(stops_.size()) : distances.back();
      stops_.push_back({place, mark, point.time.value_or(0)});
      bounds_ = bounds_.including(place);
    }
    pace(points, distances);
  }

  const Rect& bounds() const { return bounds_; }

  /// The number of stamps, `gap` marks apart.
  double stamps(double gap) const { return std::floor(stops_.back().mark / gap * (1 + rounding)) + 1; }

  /// Where and when the brush first reaches a mark.
  Stop at(double mark) const {
    const auto to = std::ranges::lower_bound(stops_.begin(), stops_.end() - 1, mark * (1 - rounding), {}, &Stop::mark);
    if (to == stops_.begin() || mark >= to->mark) return *to;
    const Stop& from = *(to - 1);
    const double share = (mark - from.mark) / (to->mark - from.mark);
    return {mix(from.place, to->place, share), mark, std::lerp(from.time, to->time, share)};
  }

 private:
  /// A stamp that misses a point by this share of the way falls on it.
  static constexpr double rounding = 1e-11;

  /// Times the points that lie between timed ones, for an even pace.
  void pace(std::span<const Waypoint> points, std::span<const double> distances) {
    for (std::size_t from = 0, to = 1; to < points.size(); ++to) {
      if (!points[to].time) continue;
      const double way = distances[to] - distances[from];
      for (std::size_t i = from + 1; i < to; ++i) {
        const double share = way > 0 ? (distances[i] - distances[from]) / way : 0;
        stops_[i].time = std::lerp(stops_[from].time, stops_[to].time, share);
      }
      from = to;
    }
  }

  std::vector<Stop> stops_;
  Rect bounds_;
};

double nodes_drawn(const scene::Node& node, const Instant& when);

struct BrushNode final : scene::Content {
  std::shared_ptr<const scene::Node> stamp;
  std::vector<Waypoint> points;
  std::optional<Animated<double>> spacing;
  std::optional<Animated<int>> steps;
  std::optional<Animated<double>> hold;
  std::shared_ptr<const Course> fixed_course;  ///< If no point moves.
  bool sound = false;                          ///< Whether it loaded well enough for its stamps to be counted.

  static const spec::FieldTable<BrushNode>& table() {
    using spec::field;
    static const spec::FieldTable<BrushNode> table(
        "Brush node", "One node, stamped again and again along straight lines. It needs `spacing` or `steps`.",
        {field<&BrushNode::stamp>("stamp", "Placed with its parent's origin on the line").required(),
         field<&BrushNode::points>("points",
                                   "Each `[x, y]`, or `[x, y, time]` to be reached at that time. The pace is even from "
                                   "one timed point to the next")
             .required()
             .min_items(1),
         field<&BrushNode::spacing>("spacing", "Local pixels from one stamp to the next").above(0),
         field<&BrushNode::steps>("steps", "Stamps from one point to the next").at_least(1),
         field<&BrushNode::hold>("hold", "Seconds for which a stamp is drawn once it is reached; without it, for ever")
             .above(0)});
    return table;
  }

  void finish(spec::Reader& reader, const spec::Value& value) override {
    if (spacing && steps) reader.fail(value.place_of("steps"), R"(a brush takes "spacing" or "steps", not both)");
    if (!spacing && !steps) reader.fail(value, R"(a brush needs "spacing" or "steps")");
    if (points.empty()) return;
    check_times(reader, value.place_of("points"));
    if (!stamp || !(spacing ? spacing->initial() > 0 : steps && steps->initial() > 0)) return;

    if (std::ranges::all_of(points, &Waypoint::is_constant)) fixed_course = course_at({});
    const std::optional<std::string> excess = over_limit(*course_at({}), {});
    if (excess) reader.fail(value.place_of(spacing ? "spacing" : "steps"), "{}", *excess);
    sound = !excess;
  }

  void check_times(spec::Reader& reader, const spec::Value& written) const {
    std::optional<double> latest;
    for (std::size_t i = 0; i < points.size(); ++i) {
      const std::optional<double>& time = points[i].time;
      if (!time) continue;
      if (latest && *time < *latest) {
        reader.fail(written.items()[i], "the times are out of order: {} comes after {}", *time, *latest);
      }
      latest = time;
    }
    if (latest && !(points.front().time && points.back().time)) {
      reader.fail(points.front().time ? written.items().back() : written.items().front(),
                  "other points have a time, so the first and the last need one");
    }
  }

  std::shared_ptr<const Course> course_at(const Instant& when) const {
    return fixed_course ? fixed_course : std::make_shared<const Course>(points, !spacing, when);
  }

  /// In the course's marks.
  double gap_at(const Instant& when) const {
    if (spacing) return spacing->at(when);
    return steps ? 1.0 / steps->at(when) : 1;
  }

  std::optional<std::string> over_limit(const Course& course, const Instant& when) const {
    const double count = course.stamps(gap_at(when));
    const double each = nodes_drawn(*stamp, when);
    if (count * each <= static_cast<double>(limits::stamps)) return std::nullopt;
    return fmt::format("a brush of {} stamps{} is over the limit of {}", count,
                       each > 1 ? fmt::format(" of {} nodes each, {} in all,", each, count * each) : "",
                       limits::stamps);
  }

  scene::Box box(const scene::Room& room) const override {
    return scene::Box::of_bounds(course_at(room.when)->bounds());
  }

  void paint(scene::Painter& painter) const override {
    const Instant& when = painter.when();
    const std::shared_ptr<const Course> course = course_at(when);
    // Its points or its spacing may have changed since the start.
    if (const auto excess = over_limit(*course, when)) throw bad_input("{}", *excess);

    const double gap = gap_at(when);
    const auto stop = [&](std::uint64_t index) { return course->at(static_cast<double>(index) * gap); };
    const auto reached_by = [&](double time) {
      std::uint64_t low = 0;
      for (auto high = static_cast<std::uint64_t>(course->stamps(gap)); low < high;) {
        const std::uint64_t middle = (low + high) / 2;
        if (stop(middle).time <= time + animation::time_tolerance) {
          low = middle + 1;
        } else {
          high = middle;
        }
      }
      return low;
    };
    const double now = std::max(when.seconds, 0.0);
    const std::uint64_t end = reached_by(now);
    for (std::uint64_t index = hold ? reached_by(now - hold->at(when)) : 0; index < end; ++index) {
      painter.stamp(*stamp, stop(index).place, index);
    }
  }
};

/// The nodes in a subtree, with a brush counted as all of its stamps.
double nodes_drawn(const scene::Node& node, const Instant& when) {
  double count = 1;
  if (const auto* brush = dynamic_cast<const BrushNode*>(node.content.get()); brush != nullptr && brush->sound) {
    count = brush->course_at(when)->stamps(brush->gap_at(when)) * nodes_drawn(*brush->stamp, when);
  }
  if (node.mask) count += nodes_drawn(*node.mask, when);
  for (const scene::Node& child : node.children) count += nodes_drawn(child, when);
  return count;
}

}  // namespace

scene::NodeKind brush_kind() { return scene::NodeKind::of<BrushNode>("brush"); }

}  // namespace offstage::nodes

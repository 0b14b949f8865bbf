#include "text/font/embolden.hpp"

namespace offstage::text {
namespace {

using Contour = std::span<const Vec2>;

std::vector<Contour> contours_of(const Path& path) {
  std::vector<Contour> contours;
  std::size_t begin = 0;
  std::size_t end = 0;
  for (const Path::Verb verb : path.verbs()) {
    if (verb == Path::Verb::move) begin = end;
    if (verb == Path::Verb::close) {
      contours.push_back(path.points().subspan(begin, end - begin));
    } else {
      end += verb == Path::Verb::cubic ? 3 : 1;
    }
  }
  return contours;
}

/// The way from a point to the next other one, `step` places at a time round the contour.
Vec2 heading(Contour contour, std::size_t from, std::size_t step) {
  for (std::size_t i = 1; i < contour.size(); ++i) {
    const Vec2 way = contour[(from + i * step) % contour.size()] - contour[from];
    if (way != Vec2{}) return way / length(way);
  }
  return {};
}

/// Where the two edges at a point meet once each has moved by 1. A sharp corner stops short.
Vec2 mitre(Contour contour, std::size_t index) {
  const Vec2 in = -heading(contour, index, contour.size() - 1);
  const Vec2 out = heading(contour, index, 1);
  return Vec2{in.y + out.y, -in.x - out.x} / std::max(1 + dot(in, out), 0.5);
}

}  // namespace

Path emboldened(const Path& outline, double amount) {
  const std::vector<Contour> contours = contours_of(outline);
  double area = 0;
  for (const Contour contour : contours) {
    for (std::size_t i = 0; i < contour.size(); ++i) area += cross(contour[i], contour[(i + 1) % contour.size()]);
  }
  std::vector<Vec2> points(outline.points().begin(), outline.points().end());
  for (const Contour contour : contours) {
    const auto first = static_cast<std::size_t>(contour.data() - outline.points().data());
    for (std::size_t i = 0; i < contour.size(); ++i) {
      points[first + i] = contour[i] + mitre(contour, i) * std::copysign(amount, area);
    }
  }

  Path bold;
  std::size_t next = 0;
  for (const Path::Verb verb : outline.verbs()) {
    if (verb == Path::Verb::move) bold.move_to(points[next++]);
    if (verb == Path::Verb::line) bold.line_to(points[next++]);
    if (verb == Path::Verb::close) bold.close();
    if (verb != Path::Verb::cubic) continue;
    bold.cubic_to(points[next], points[next + 1], points[next + 2]);
    next += 3;
  }
  return bold;
}

}  // namespace offstage::text

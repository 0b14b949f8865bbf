#include "nodes/particles/particle_ribbon.hpp"

#include <algorithm>

#include "geometry/ribbon.hpp"
#include "geometry/spline.hpp"

namespace offstage::nodes {
namespace {

/// Pixels by which the colours reach past the outline, so that every pixel on the edge has one.
constexpr double color_margin = 1.5;

/// How far two neighbours are on the way to parting: 0 up to half their reach, and 1 at all of it.
double strain(const Joint& before, const Joint& after) {
  return std::clamp(2 * length(after.position - before.position) / after.reach - 1, 0.0, 1.0);
}

std::vector<Vec2> positions_of(std::span<const Joint> joints) {
  std::vector<Vec2> positions;
  positions.reserve(joints.size());
  for (const Joint& joint : joints) positions.push_back(joint.position);
  return positions;
}

/// Adds a joint between each two, which narrows to nothing as they part.
std::vector<Joint> with_necks(std::span<const Joint> joints) {
  const std::vector<Vec2> positions = positions_of(joints);
  std::vector<Joint> necked{joints.front()};
  for (std::size_t i = 1; i < joints.size(); ++i) {
    const Joint& before = joints[i - 1];
    const Joint& after = joints[i];
    necked.push_back({spline_point(positions, 0, false, static_cast<double>(i) - 0.5),
                      (before.width + after.width) / 2 * (1 - strain(before, after)),
                      mix_colors(before.color, after.color, 0.5)});
    necked.push_back(after);
  }
  return necked;
}

/// The ribs of a half disc, from `end` outwards: ahead of it if `way` is 1, and behind it if -1.
std::vector<Rib> round_end(const Rib& end, double way) {
  const int count = static_cast<int>(std::clamp(4 * std::sqrt(length(end.arm)), 4.0, 64.0));
  const Vec2 outwards = Vec2{end.arm.y, -end.arm.x} * way;
  std::vector<Rib> ribs;
  for (int i = 1; i <= count; ++i) {
    const Vec2 turn = direction(90.0 * i / count);
    ribs.push_back({end.centre + outwards * turn.y, end.arm * turn.x, end.along});
  }
  return ribs;
}

/// `margin` widens it on every side.
std::vector<Rib> ribs_through(std::span<const Joint> joints, double margin) {
  std::vector<double> widths;
  widths.reserve(joints.size());
  for (const Joint& joint : joints) widths.push_back(joint.width + 2 * margin);
  std::vector<Rib> middle;
  if (joints.size() > 1) middle = ribbon_ribs(positions_of(joints), widths, 0, false);
  if (middle.empty()) {
    middle.push_back(
        {joints.back().position, {0, std::ranges::max(widths) / 2}, static_cast<double>(joints.size() - 1)});
  }
  std::vector<Rib> ribs = round_end(middle.front(), -1);
  std::ranges::reverse(ribs);
  ribs.insert(ribs.end(), middle.begin(), middle.end());
  const std::vector<Rib> last = round_end(middle.back(), 1);
  ribs.insert(ribs.end(), last.begin(), last.end());
  return ribs;
}

void add_colors(std::span<const Joint> joints, std::span<const Rib> ribs, draw::Mesh& mesh) {
  for (const Rib& rib : ribs) {
    const auto before = static_cast<std::size_t>(rib.along);
    const Color color = mix_colors(joints[before].color, joints[std::min(before + 1, joints.size() - 1)].color,
                                   rib.along - static_cast<double>(before));
    const auto next = static_cast<std::uint32_t>(mesh.vertices.size());
    mesh.vertices.push_back({.position = rib.left(), .color = color});
    mesh.vertices.push_back({.position = rib.right(), .color = color});
    if (&rib != ribs.data())
      mesh.indices.insert(mesh.indices.end(), {next - 2, next - 1, next, next, next - 1, next + 1});
  }
}

}  // namespace

Color mix_colors(const Color& a, const Color& b, double share) {
  const double alpha = a.alpha + (b.alpha - a.alpha) * share;
  const double weight = alpha > 0 ? b.alpha * share / alpha : share;
  return {a.red + (b.red - a.red) * weight, a.green + (b.green - a.green) * weight, a.blue + (b.blue - a.blue) * weight,
          alpha};
}

draw::Layer stream_through(std::span<const Joint> joints) {
  // The colours replace each other, so no alpha is doubled, and one outline gives them their edge.
  draw::Mesh fringe;
  draw::Mesh body;
  const auto outline = std::make_shared<Path>();
  for (std::size_t first = 0, end = 1; first < joints.size(); first = end++) {
    while (end < joints.size() && strain(joints[end - 1], joints[end]) < 1) ++end;
    std::vector<Joint> piece(joints.begin() + static_cast<std::ptrdiff_t>(first),
                             joints.begin() + static_cast<std::ptrdiff_t>(end));
    if (std::isfinite(piece.front().reach)) piece = with_necks(piece);
    const std::vector<Rib> ribs = ribs_through(piece, 0);
    outline->append(ribbon_outline(ribs));
    add_colors(piece, ribs, body);
    add_colors(piece, ribs_through(piece, color_margin), fringe);
  }
  draw::Layer layer;
  layer.items.push_back({.what = std::move(fringe), .blend = draw::Blend::replace()});
  layer.items.push_back({.what = std::move(body), .blend = draw::Blend::replace()});
  layer.mask.emplace().push_back({.what = draw::Outline{outline, FillRule::nonzero, Color::white()}});
  return layer;
}

}  // namespace offstage::nodes

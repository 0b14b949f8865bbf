#include "scene/evaluate/evaluate.hpp"

#include <algorithm>

#include "base/limits.hpp"
#include "base/strings/spelling.hpp"
#include "scene/evaluate/canvas.hpp"

namespace offstage::scene {
namespace {

void gather_ids(std::span<const Node> nodes, std::vector<std::string_view>& ids) {
  for (const Node& node : nodes) {
    if (!node.id.empty()) ids.emplace_back(node.id);
    gather_ids(node.children, ids);
  }
}

/// Null if the view shows the scene itself.
const Texture* viewed_texture(const Scene& scene, const View& view) {
  if (!view.texture) return nullptr;
  std::vector<std::string_view> names;
  for (const Texture& texture : scene.textures) {
    if (texture.name == *view.texture) return &texture;
    names.emplace_back(texture.name);
  }
  throw bad_input("unknown texture {}{}", in_quotes(*view.texture), spelling_hint(*view.texture, names))
      .at({.file = scene.name});
}

void check_ids(const Scene& scene, const View& view, std::vector<std::string>& problems) {
  if (view.only.empty() && view.excluded.empty()) return;
  std::vector<std::string_view> ids;
  const auto check = [&](const std::vector<std::string>& wanted) {
    for (const std::string& id : wanted) {
      if (std::ranges::count(ids, id) == 0)
        problems.push_back(fmt::format("no node has the id {}{}", in_quotes(id), spelling_hint(id, ids)));
    }
  };
  gather_ids(top_nodes(scene, view), ids);
  check(view.only);
  for (const Texture& texture : scene.textures) gather_ids(texture.nodes, ids);
  check(view.excluded);
}

void check_sizes(const Scene& scene, const View& view, std::vector<std::string>& problems) {
  const auto check = [&](std::string_view what, Vec2 size) {
    if (std::max(size.x, size.y) <= limits::side) return;
    problems.push_back(fmt::format("at scale {} {} is {:.0f} x {:.0f} pixels, over the limit of {} a side", view.scale,
                                   what, size.x, size.y, limits::side));
  };
  if (!view.texture) check("the picture", view.size ? view.size->vec() : scaled_size(scene.size, view.scale));
  double bytes = 0;
  for (const Texture& texture : scene.textures) {
    const Vec2 size = scaled_size(texture, view.scale);
    check("the texture " + in_quotes(texture.name), size);
    bytes += size.x * size.y * bytes_per_pixel(texture.format);
  }
  if (bytes > limits::texture_bytes) {
    problems.push_back(
        fmt::format("the textures take {:.0f} bytes, over the limit of {}", bytes, limits::texture_bytes));
  }
}

}  // namespace

void check_view(const Scene& scene, const View& view) {
  viewed_texture(scene, view);
  std::vector<std::string> problems;
  check_sizes(scene, view, problems);
  check_ids(scene, view, problems);
  if (problems.empty()) return;
  std::vector<Diagnostic> diagnostics;
  diagnostics.reserve(problems.size());
  for (std::string& problem : problems) diagnostics.push_back({{.file = scene.name}, std::move(problem)});
  throw Error(Fault::input, std::move(diagnostics));
}

PixelSize output_size(const Scene& scene, const View& view) {
  if (view.size) return *view.size;
  const Texture* texture = viewed_texture(scene, view);
  const Vec2 size = texture != nullptr ? scaled_size(*texture, view.scale) : scaled_size(scene.size, view.scale);
  return {static_cast<int>(size.x), static_cast<int>(size.y)};
}

std::span<const Node> top_nodes(const Scene& scene, const View& view) {
  const Texture* texture = viewed_texture(scene, view);
  return texture != nullptr ? texture->nodes : scene.nodes;
}

Placement place_top(const Scene& scene, std::int64_t frame, const View& view) {
  const Texture* texture = viewed_texture(scene, view);
  const Vec2 output = output_size(scene, view).vec();
  if (texture != nullptr) return place_canvas(scene, texture->size, output, scene.instant(frame));
  const Vec2 scaled = scaled_size(scene.size, view.scale);
  const Vec2 pixels{std::max(scaled.x, output.x), std::max(scaled.y, output.y)};
  Placement canvas = place_canvas(scene, scene.size, pixels, scene.instant(frame));
  canvas.world = Affine::translation((output - pixels) * view.gravity) * canvas.world;
  return canvas;
}

draw::DisplayList evaluate(const Scene& scene, std::int64_t frame, const View& view, Memory& memory) {
  const Placement canvas = place_top(scene, frame, view);
  draw::DisplayList list{.size = output_size(scene, view)};
  Stage stage{scene, view, memory, list.size, digest_of(scene, view)};
  const Inherited inherited{.stage = &stage, .chosen = view.only.empty()};
  if (const Texture* texture = viewed_texture(scene, view)) {
    list.items.push_back(
        {draw::Sprite{show_texture(*texture, canvas.when, inherited), {Rect::of({}, list.size.vec())}}});
    return list;
  }

  const auto background_at = [&](const Instant& when) {
    return view.only.empty() ? scene.background.at(when) : Color{};
  };
  if (scene.passes.empty()) list.background = background_at(canvas.when);
  const auto paint_background = [&](const Placement& then, draw::Items& items) {
    const Color background = background_at(then.when);
    if (!scene.passes.empty() && background.alpha > 0)
      items.push_back({draw::Box{then.box.shape, background}, then.world});
  };
  paint_canvas(scene.nodes, scene.passes, paint_background, canvas, inherited, list.items);
  return list;
}

}  // namespace offstage::scene

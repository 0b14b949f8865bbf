#include "render/cost.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "base/error.hpp"
#include "base/limits.hpp"
#include "base/overloaded.hpp"
#include "draw/item_error.hpp"
#include "draw/shader_code.hpp"
#include "render/bounds.hpp"
#include "render/pixels.hpp"

namespace offstage::render {
namespace {

/// A pass takes about as long as painting its pixels this many times.
constexpr double pass_weight = 4;
/// Most of an outline's bounds is blank, and soon passed over.
constexpr double outline_weight = 0.25;
/// A sample of a mean is cleared, and then added in floats.
constexpr double sample_weight = 2;
/// For each row of pixels that the end of a dash crosses. Under a wide pen the ends cross each other too.
constexpr double dash_row_weight = 64;
/// For the pixels beyond the picture that a blur works on, to feed a later pass.
constexpr double blur_margin_weight = 1;
constexpr double item_overhead = 1'024;
constexpr double point_overhead = 64;
constexpr double float_pixel_bytes = 16;

struct Cost {
  double pixels = 0;
  double bytes = 0;  ///< Of the layers that are open at one time.
  Vec2 widest_box;   ///< Of the pixels that a pass reads from one texture.
  draw::NodeIndex widest_owner = draw::NodeIndex::none;

  double widest_side() const { return std::max(widest_box.x, widest_box.y); }

  /// For one that is painted once, and held meanwhile.
  void add_surface(double area, double pixel_bytes) {
    pixels += area;
    bytes += area * pixel_bytes;
  }

  /// For what is drawn afterwards, in the same memory.
  void then(const Cost& next) {
    pixels += next.pixels;
    bytes = std::max(bytes, next.bytes);
    if (next.widest_side() <= widest_side()) return;
    widest_box = next.widest_box;
    widest_owner = next.widest_owner;
  }
  bool is_within_limits() const {
    return pixels <= static_cast<double>(limits::pixels_painted) &&
           bytes <= static_cast<double>(limits::texture_bytes) && widest_side() <= limits::side;
  }
};

double area_of(const Rect& rect) { return rect.empty() ? 0 : rect.width() * rect.height(); }

/// Where a pass that spreads its input reads it, to fill `wanted`.
Rect read_by(const draw::Pass& pass, const Affine& to_frame, const Rect& wanted) {
  const auto spread = [&](Vec2 sigma) { return wanted.grown(rates(to_frame * Affine::scaling(sigma)) * blur_reach); };
  if (const auto* blur = std::get_if<draw::Blur>(&pass)) return spread(blur->sigma);
  const auto* shadow = std::get_if<draw::Shadow>(&pass);
  return shadow != nullptr ? spread({shadow->sigma, shadow->sigma}).moved(-to_frame.offset(shadow->offset)) : wanted;
}

/// Whether it is an upright blur or shadow that is too fine to be drawn in larger pixels.
bool is_never_coarser(const draw::Pass& pass, const Affine& to_frame) {
  const Rect reach = read_by(pass, to_frame, {});
  const double widest = std::max(reach.width(), reach.height());
  return to_frame.keeps_axes() && widest > 0 && widest <= 2 * blur_reach * coarse_sigma;
}

/// Where the input of each pass lies in the frame.
std::vector<Rect> inputs_of_passes(const draw::Layer& layer, const Affine& to_frame) {
  std::vector<Rect> inputs;
  Extent extent = Extent::of(layer, to_frame);
  for (const draw::Pass& pass : layer.passes) {
    inputs.push_back(extent.content.empty() ? Rect{} : to_frame.bounds(extent.content));
    extent.content = extent.after({&pass, 1});
  }
  return inputs;
}

/// Whether it needs all of its owner's box in one texture, however little of that is in view.
bool reads_whole_box(const draw::Pass& pass) {
  const auto* shader = std::get_if<draw::Shader>(&pass);
  if (shader == nullptr) return std::holds_alternative<draw::Lookup>(pass);
  return shader->code->dialect == draw::ShaderCode::Dialect::shadertoy && shader->code->reads_source &&
         std::ranges::count(shader->inputs, "iChannel0", &draw::Shader::Input::name) == 0;
}

/// No cost but the size of the box that the item's passes read whole, if they do.
Cost whole_box_of(const draw::Item& item) {
  const auto* layer = std::get_if<draw::Layer>(&item.what);
  const auto* backdrop = std::get_if<draw::Backdrop>(&item.what);
  Rect box;
  if (layer != nullptr && std::ranges::any_of(layer->passes, reads_whole_box))
    box = Extent::of(*layer, item.transform).box;
  if (backdrop != nullptr && std::ranges::any_of(backdrop->passes, reads_whole_box)) box = backdrop->shape.rect;
  if (box.empty()) return {};
  return {.widest_box = {std::round(box.width() * length(item.transform.x_axis)),
                         std::round(box.height() * length(item.transform.y_axis))},
          .widest_owner = item.node};
}

/// Rows of `clip` that the ends of a stroke's dashes cross. A curve is taken for the lines between its control points.
double dash_rows(const draw::Outline& outline, const Affine& to_frame, const Rect& clip) {
  const Pen* pen = std::get_if<Pen>(&outline.style);
  const double period = pen != nullptr ? std::accumulate(pen->dash.begin(), pen->dash.end(), 0.0) : 0;
  if (period <= 0) return 0;
  const double ends_in_unit = static_cast<double>(pen->dash.size()) / period;
  const Rect near = clip.grown(rates(to_frame) * pen->width / 2);
  double ends = 0;
  double rows = 0;
  const auto add_line = [&](Vec2 from, Vec2 to) {
    const double span = length(to - from);
    ends += span * ends_in_unit;
    const Rect whole = Rect::of(to_frame.point(from), {}).including(to_frame.point(to)).grown({1, 1});
    const Rect seen = intersection(whole, near);
    if (span == 0 || seen.empty()) return;
    const double share = std::min(seen.width() / whole.width(), seen.height() / whole.height());
    const Vec2 across = Vec2{to.y - from.y, from.x - to.x} * pen->width / span;
    rows += span * share * ends_in_unit * std::min(std::abs(to_frame.offset(across).y), clip.height());
  };
  std::span<const Vec2> points = outline.path->points();
  Vec2 start;
  Vec2 last;
  for (const Path::Verb verb : outline.path->verbs()) {
    if (verb == Path::Verb::move) start = last = points.front();
    if (verb == Path::Verb::close) add_line(std::exchange(last, start), start);
    const std::size_t count = verb == Path::Verb::cubic ? 3 : static_cast<std::size_t>(verb != Path::Verb::close);
    for (const Vec2 point : points.first(count)) add_line(std::exchange(last, point), point);
    points = points.subspan(count);
  }
  // Too many dashes have a limit of their own, whose message says more.
  return ends / 2 <= limits::dashes ? rows : 0;
}

/// `rough` takes every item to lie in view, so it gives no less than `close`, and needs no bounds.
enum class Reckoning : std::uint8_t { rough, close };

class Estimator {
 public:
  Estimator(draw::PixelFormat format, Reckoning reckoning)
      : pixel_bytes_(format == draw::PixelFormat::rgba16f ? float_pixel_bytes : 4), reckoning_(reckoning) {}

  /// The items on a surface of their own. A lone layer is that surface.
  Cost flattened(const draw::Items& items, const Rect& area) const {
    Cost cost = drawn(items, area);
    const bool is_lone_layer = items.size() == 1 && std::holds_alternative<draw::Layer>(items.front().what);
    const double own = area_of(area) * pixel_bytes_;
    cost.bytes = is_lone_layer ? std::max(cost.bytes, own) : cost.bytes + own;
    return cost;
  }

 private:
  template <class Drawn>
  Rect reached(const Drawn& drawn, const Rect& clip) const {
    return reckoning_ == Reckoning::rough ? clip : intersection(bounds_of(drawn, {}), clip);
  }

  Cost drawn(const draw::Items& items, const Rect& clip) const {
    Cost cost;
    for (const draw::Item& item : items) cost.then(drawn(item, clip));
    return cost;
  }

  Cost drawn(const draw::Item& item, const Rect& clip) const {
    const Rect area = reached(item, clip);
    const double pixels = area_of(area);
    if (pixels == 0 || (item.tint.alpha <= 0 && !std::holds_alternative<draw::Clip>(item.what))) return {};
    const double scale = std::abs(item.transform.determinant());
    Cost all = std::visit(
        Overloaded{
            [&](const draw::Glyphs&) { return Cost{pixels * outline_weight}; },
            [&](const draw::Outline& outline) {
              return Cost{pixels * outline_weight + dash_rows(outline, item.transform, area) * dash_row_weight};
            },
            [&](const draw::Mesh& mesh) { return Cost{mesh_pixels(mesh, item.transform, area)}; },
            [&](const draw::Backdrop& backdrop) { return Cost{pixels * weight_of(backdrop.passes)}; },
            [&](const draw::Layer& layer) { return layered(layer, item, area); },
            [&](const draw::Mean& mean) { return averaged(mean, area); },
            [&](const draw::Clip& cut) {
              Cost cost = drawn(cut.items, area);
              if (item.transform.keeps_axes() && cut.shape.radii == Vec2{}) return cost;
              // What lies behind is saved, to be put back outside the shape.
              cost.add_surface(pixels, pixel_bytes_);
              return cost;
            },
            [&](const auto& shaped) { return Cost{std::min(pixels, area_of(shaped.shape.rect) * scale)}; },
        },
        item.what);
    all.then(whole_box_of(item));
    return all;
  }

  static double weight_of(const std::vector<draw::Pass>& passes) {
    return 1 + pass_weight * static_cast<double>(passes.size());
  }

  /// Each blur and shadow needs a margin round its result, which all the passes before it must fill too.
  Cost layered(const draw::Layer& layer, const draw::Item& owner, const Rect& area) const {
    const Affine& to_frame = owner.transform;
    const bool is_close = reckoning_ == Reckoning::close && !layer.passes.empty();
    const std::vector<Rect> inputs = is_close ? inputs_of_passes(layer, to_frame) : std::vector<Rect>();
    Rect wanted = area;
    double margins = 0;
    Cost reading;
    for (std::size_t i = layer.passes.size(); i-- > 0;) {
      const Rect read = read_by(layer.passes[i], to_frame, wanted);
      const Rect there = is_close ? intersection(read, inputs[i]) : read;
      const Rect needed = hull(wanted, there);
      if (!there.empty() && is_never_coarser(layer.passes[i], to_frame)) {
        const auto* blur = std::get_if<draw::Blur>(&layer.passes[i]);
        const bool is_boxed = blur != nullptr && blur->edge == draw::Blur::Edge::clamp && layer.box;
        const Rect held = is_boxed ? intersection(there, to_frame.bounds(*layer.box)) : there.grown({1, 1});
        reading.then({.widest_box = held.size(), .widest_owner = owner.node});
      }
      // The renderer works in coarser pixels where a margin would be out of all proportion.
      if (is_close &&
          !(area_of(needed) <= 4 * area_of(wanted) && std::max(needed.width(), needed.height()) <= limits::side))
        break;
      wanted = needed;
      const bool is_blur = std::holds_alternative<draw::Blur>(layer.passes[i]);
      margins += (area_of(wanted) - area_of(area)) * (is_blur ? blur_margin_weight : pass_weight);
    }
    Cost cost = flattened(layer.items, wanted);
    cost.pixels += area_of(area) * weight_of(layer.passes) + margins;
    cost.then(reading);
    if (!layer.mask) return cost;
    Cost mask = flattened(*layer.mask, area);
    mask.add_surface(area_of(area), pixel_bytes_);
    cost.then(mask);
    return cost;
  }

  Cost averaged(const draw::Mean& mean, const Rect& area) const {
    Cost cost;
    for (const draw::Items& sample : mean.samples) {
      const Rect marked = reached(sample, area);
      cost.then(flattened(sample, marked));
      cost.pixels += area_of(marked) * sample_weight;
    }
    cost.add_surface(area_of(area), float_pixel_bytes);
    return cost;
  }

  double mesh_pixels(const draw::Mesh& mesh, const Affine& to_frame, const Rect& clip) const {
    const double scale = std::abs(to_frame.determinant());
    double pixels = 0;
    for (std::size_t i = 0; i + 2 < mesh.indices.size(); i += 3) {
      const auto corner = [&](std::size_t which) { return mesh.vertices.at(mesh.indices[i + which]).position; };
      const Vec2 a = corner(0);
      const Vec2 b = corner(1);
      const Vec2 c = corner(2);
      const Rect seen = reckoning_ == Reckoning::rough
                            ? clip
                            : intersection(to_frame.bounds(Rect::of(a, {}).including(b).including(c)), clip);
      pixels += std::min(area_of(seen), std::abs(cross(b - a, c - a)) / 2 * scale);
    }
    return pixels;
  }

  double pixel_bytes_;
  Reckoning reckoning_;
};

Cost cost_of(const draw::DisplayList& list, draw::PixelFormat format, Reckoning reckoning) {
  return Estimator(format, reckoning).flattened(list.items, PixelRect::of(list.size).rect());
}

}  // namespace

double pixels_painted(const draw::DisplayList& list) { return cost_of(list, {}, Reckoning::close).pixels; }

double overhead_in_pixels(const draw::Items& items) {
  const auto of_points = [](std::size_t count) { return static_cast<double>(count) * point_overhead; };
  const Overloaded of_parts{
      [&](const draw::Outline& outline) { return of_points(outline.path->points().size()); },
      [&](const draw::Glyphs& glyphs) { return of_points(glyphs.run->weight_in_points()); },
      [&](const draw::Mesh& mesh) { return of_points(mesh.vertices.size()); },
      [](const draw::Clip& clip) { return overhead_in_pixels(clip.items); },
      [](const draw::Layer& layer) {
        return overhead_in_pixels(layer.items) + (layer.mask ? overhead_in_pixels(*layer.mask) : 0);
      },
      [](const draw::Mean& mean) {
        return std::transform_reduce(mean.samples.begin(), mean.samples.end(), 0.0, std::plus(), overhead_in_pixels);
      },
      [](const auto&) { return 0.0; },
  };
  double pixels = 0;
  for (const draw::Item& item : items) pixels += item_overhead + std::visit(of_parts, item.what);
  return pixels;
}

void check_cost(const draw::DisplayList& list, draw::PixelFormat format, double texture_bytes) {
  Cost cost;
  for (const Reckoning reckoning : {Reckoning::rough, Reckoning::close}) {
    cost = cost_of(list, format, reckoning);
    cost.bytes += texture_bytes;
    if (cost.is_within_limits()) return;
  }
  if (cost.widest_side() > limits::side) {
    const Error error = bad_input("a pass reads {:.0f} x {:.0f} pixels at once; the limit is {} a side",
                                  cost.widest_box.x, cost.widest_box.y, limits::side);
    if (cost.widest_owner == draw::NodeIndex::none) throw Error(error);
    throw draw::ItemError(error, cost.widest_owner);
  }
  if (cost.bytes > static_cast<double>(limits::texture_bytes)) {
    throw bad_input("textures and nested layers need {:.0f} bytes at once, over the limit of {}", cost.bytes,
                    limits::texture_bytes);
  }
  throw bad_input(
      "with all that overlaps, and its layers, passes and dashes, the picture paints {:.0f} pixels, over the limit of "
      "{}",
      cost.pixels, limits::pixels_painted);
}

}  // namespace offstage::render

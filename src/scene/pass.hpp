#pragma once

#include <memory>
#include <span>
#include <variant>
#include <vector>

#include "animation/animated.hpp"
#include "draw/pass.hpp"
#include "scene/coordinates.hpp"
#include "spec/field_table.hpp"

namespace offstage::scene {

struct Inherited;

/// Where and when a pass is applied.
struct PassSite {
  enum class Owner : std::uint8_t { node, backdrop, canvas };

  Owner owner = Owner::node;
  Instant when;
  Coordinates coordinates = Coordinates::image;
  Vec2 size;                             ///< Of the owner's box.
  const Inherited* inherited = nullptr;  ///< Through which it sees textures.
};

struct Trail {
  int frames = 1;
  bool persist = false;
  std::span<const double> clear;  ///< Rising times.
};

struct MotionBlur {
  int samples = 1;
  double shutter = 0;
};

/// A pass that needs its owner at other instants, so that the scene does it, not the renderer.
using OverTime = std::variant<Trail, MotionBlur>;

/// A pass as the scene writes it. Each type is a struct with a table, in src/passes.
class Pass {
 public:
  Pass() = default;
  Pass(const Pass&) = delete;
  Pass& operator=(const Pass&) = delete;
  virtual ~Pass() = default;

  virtual void finish(spec::Reader& /*reader*/, const spec::Value& /*value*/) {}
  /// Adds what the renderer is to do: nothing, if the pass would change nothing.
  virtual void describe(const PassSite& /*site*/, std::vector<draw::Pass>& /*passes*/) const {}

  virtual bool is_shader() const { return false; }

  /// If so, over_time() takes the place of describe().
  virtual bool is_over_time() const { return false; }
  virtual OverTime over_time(const Instant& /*when*/) const { return {}; }
};

using PassKind = spec::Kind<Pass>;
using Passes = std::vector<std::shared_ptr<const Pass>>;

std::vector<draw::Pass> describe(std::span<const std::shared_ptr<const Pass>> passes, const PassSite& site);

}  // namespace offstage::scene

template <>
struct offstage::spec::Codec<std::shared_ptr<const offstage::scene::Pass>> {
  static void read(Reader& reader, const Value& value, const Range& range, std::shared_ptr<const scene::Pass>& result);
  static Form form(Schema& schema, const Range& range);
};

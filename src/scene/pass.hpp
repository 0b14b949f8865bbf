#pragma once

#include <memory>
#include <vector>

#include "animation/animated.hpp"
#include "draw/pass.hpp"
#include "scene/coordinates.hpp"
#include "spec/table.hpp"

namespace offstage::scene {

/// Where and when a pass is applied.
struct PassSite {
  enum class Owner : std::uint8_t { node, backdrop, canvas };

  Owner owner = Owner::node;
  Instant when;
  Coordinates coordinates = Coordinates::image;
  Vec2 size;  ///< Of the owner's box.
};

/// A pass as the scene writes it. Each type is a struct with a table, in src/passes.
class Pass {
 public:
  Pass() = default;
  Pass(const Pass&) = delete;
  Pass& operator=(const Pass&) = delete;
  virtual ~Pass() = default;

  virtual void finish(spec::Reader& /*reader*/, const spec::Value& /*value*/) {}
  /// Adds what the renderer is to do: nothing, if the pass would change nothing.
  virtual void describe(const PassSite& site, std::vector<draw::Pass>& passes) const = 0;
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

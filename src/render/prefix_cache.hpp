#pragma once

#include <span>
#include <vector>

#include "draw/display_list.hpp"
#include "render/tools.hpp"

namespace offstage::render {

/// Draws frames, and keeps the pixels of the items at the back that one frame after another has in common, such as
/// the bottom of a template. Items only ever add to what lies behind them, so starting from there changes no pixel.
class PrefixCache {
 public:
  explicit PrefixCache(Tools& tools) : tools_(tools) {}

  Surface flatten(const draw::DisplayList& list);

 private:
  /// How many items at the back are as in the last frame.
  std::size_t take_in(const draw::DisplayList& list);

  Tools& tools_;
  std::vector<Digest> last_;  ///< Of the last frame as far as each item. It stops well after the first that changed.
  Surface kept_;
  std::size_t kept_items_ = 0;
};

}  // namespace offstage::render

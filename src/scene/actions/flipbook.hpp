#pragma once

#include <span>

#include "scene/actions/action.hpp"
#include "scene/content.hpp"

namespace offstage::scene {

/// Which of an atlas's frames a node shows.
struct Flipbook {
  bool is_named = false;  ///< The node has the key `atlas`, rightly or not.
  std::shared_ptr<const assets::Atlas> atlas;
  Animated<int> frame;  ///< Its place among the atlas's frames.
};

/// Content that can show an atlas's frames.
class FramedContent : public Content {
 public:
  virtual Flipbook& flipbook() = 0;
  virtual const Flipbook& flipbook() const = 0;
};

/// Null unless `content` shows one.
const assets::Atlas* atlas_of(const Content* content);

/// Checks a node's `animate` actions, and lets them choose the frame of its content.
void bind_frames(spec::Reader& reader, const Actions& actions, std::span<const spec::Value* const> layers,
                 Coordinates coordinates, Content& content);

}  // namespace offstage::scene

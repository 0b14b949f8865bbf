#pragma once

#include <vector>

#include "scene/origin.hpp"
#include "spec/document.hpp"

namespace offstage::scene {

/// Follows a SceneReader through a document, and builds the tree of Origins.
class Tracer {
 public:
  /// An object, or a `use` and each definition that it leads to. An earlier one's keys replace a later one's.
  using Layers = std::vector<const spec::Value*>;

  explicit Tracer(const spec::Value& scene) { open_.push_back({{&scene}}); }

  /// Starts on a node or a texture of the one that is being read.
  void enter(Layers layers);
  /// The one that is being read.
  Origin& current() { return open_.back().origin; }
  void leave();

  /// `document` holds the scene.
  Origin finish(const spec::Document& document) &&;

 private:
  struct Open {
    Layers layers;
    Origin origin;
  };

  Origin close();

  std::vector<Open> open_;
};

}  // namespace offstage::scene

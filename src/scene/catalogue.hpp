#pragma once

#include <span>

#include "spec/field_table.hpp"

namespace offstage::scene {

class Content;
class Pass;

/// The types of node and pass that a scene may hold.
struct Catalogue {
  std::span<const spec::Kind<Content>> nodes;
  std::span<const spec::Kind<Pass>> passes;
};

}  // namespace offstage::scene

#pragma once

#include <span>

#include "scene/catalogue.hpp"

namespace offstage::nodes {

std::span<const spec::Kind<scene::Content>> catalogue();

}  // namespace offstage::nodes

#pragma once

#include <span>

#include "scene/catalogue.hpp"

namespace offstage::passes {

std::span<const spec::Kind<scene::Pass>> catalogue();

}  // namespace offstage::passes

#pragma once

#include <functional>

#include "spec/value.hpp"

// Keys and random ranges as they are written, for values whose shape must be known before they can be read.
namespace offstage::animation {

/// The first value that a track passes through, or a constant itself.
const spec::Value& first_value_of(const spec::Value& written);

/// `track` with `change` made to each of its values. Everything keeps the place where it was written.
spec::Value with_values(const spec::Value& track, const std::function<spec::Value(const spec::Value&)>& change);

}  // namespace offstage::animation

#pragma once

#include "base/digest.hpp"
#include "draw/display_list.hpp"

namespace offstage::draw {

/// Equal digests mean that a renderer draws equal pixels.
Digest digest_of(const DisplayList& list);
Digest digest_of(const Item& item);

}  // namespace offstage::draw

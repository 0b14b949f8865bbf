#pragma once

#include <memory>

#include "image/picture.hpp"
#include "spec/codec.hpp"

namespace offstage::scene {

/// A key that names a picture's file. It is null if the key is absent, or fails.
using PictureFile = std::shared_ptr<const image::Picture>;

}  // namespace offstage::scene

template <>
struct offstage::spec::Codec<offstage::scene::PictureFile> {
  static void read(Reader& reader, const Value& value, const Range& range, scene::PictureFile& result);
  static Form form(Schema& schema, const Range& range);
};

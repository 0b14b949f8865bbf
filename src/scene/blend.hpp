#pragma once

#include "draw/paint.hpp"
#include "spec/codec.hpp"

template <>
struct offstage::spec::Codec<offstage::draw::Blend> {
  static void read(Reader& reader, const Value& value, const Range& range, draw::Blend& result);
  static Form form(Schema& schema, const Range& range);
  static Value write(draw::Blend blend);
};

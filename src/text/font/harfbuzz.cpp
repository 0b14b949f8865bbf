#include "text/font/harfbuzz.hpp"

namespace offstage::text {

const HarfBuzz& harfbuzz() {
  static const HarfBuzz functions;
  return functions;
}

ByteView Blob::bytes() const {
  unsigned length = 0;
  const char* const data = harfbuzz().hb_blob_get_data(get(), &length);
  return as_bytes(std::string_view(data, length));
}

}  // namespace offstage::text

#include "image/codec/deflate/deflate.hpp"

#include <libdeflate.h>

#include <memory>
#include <new>

#include "base/error.hpp"

namespace offstage::image {

Bytes deflated(ByteView plain, Effort effort) {
  const std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)> compressor(
      libdeflate_alloc_compressor(effort == Effort::moderate ? 4 : 10), libdeflate_free_compressor);
  if (!compressor) throw std::bad_alloc();
  // Pages that are never written cost nothing.
  const std::size_t room = libdeflate_zlib_compress_bound(compressor.get(), plain.size());
  const auto stream = std::make_unique_for_overwrite<std::uint8_t[]>(room);
  const std::size_t size = libdeflate_zlib_compress(compressor.get(), plain.data(), plain.size(), stream.get(), room);
  if (size == 0) throw machine_fault("libdeflate failed to compress");
  return {stream.get(), stream.get() + size};
}

}  // namespace offstage::image

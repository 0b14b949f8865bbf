#include "image/deflate.hpp"

#include <isa-l/igzip_lib.h>
#include <libdeflate.h>

#include <algorithm>
#include <new>

#include "base/error.hpp"

namespace offstage::image {

struct Deflater::State {
  Compression compression = Compression::fast;
  std::unique_ptr<std::uint8_t[]> output;
  std::size_t capacity = 0;

  isal_zstream stream{};
  Bytes stream_memory;

  /// libdeflate takes its input whole.
  Bytes gathered;
  std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)> thorough{nullptr,
                                                                                    libdeflate_free_compressor};

  void stream_through(ByteView bytes) {
    // ISA-L only reads its input.
    stream.next_in = const_cast<std::uint8_t*>(bytes.data());  // NOLINT(*-const-cast)
    stream.avail_in = static_cast<std::uint32_t>(bytes.size());
    if (isal_deflate(&stream) != COMP_OK || stream.avail_out == 0) throw machine_fault("ISA-L failed to compress");
  }
};

Deflater::Deflater() : state_(std::make_unique<State>()) {}
Deflater::~Deflater() = default;

void Deflater::start(std::size_t size, Compression compression) {
  State& state = *state_;
  state.compression = compression;
  // Room for data that grows. Pages that are never written cost nothing.
  const std::size_t room = size + size / 4 + 4096;
  if (room > state.capacity) {
    state.output = std::make_unique_for_overwrite<std::uint8_t[]>(room);
    state.capacity = room;
  }
  if (compression == Compression::small) {
    state.gathered.clear();
    state.gathered.reserve(size);
    return;
  }
  state.stream = {};
  state.stream_memory.assign(ISAL_DEF_LVL1_DEFAULT, 0);
  isal_deflate_init(&state.stream);
  state.stream.level = 1;
  state.stream.level_buf = state.stream_memory.data();
  state.stream.level_buf_size = static_cast<std::uint32_t>(state.stream_memory.size());
  state.stream.gzip_flag = IGZIP_ZLIB;
  state.stream.next_out = state.output.get();
  state.stream.avail_out = static_cast<std::uint32_t>(room);
}

void Deflater::add(ByteView bytes) {
  if (state_->compression == Compression::small) {
    state_->gathered.insert(state_->gathered.end(), bytes.begin(), bytes.end());
  } else {
    state_->stream_through(bytes);
  }
}

ByteView Deflater::finish() {
  State& state = *state_;
  if (state.compression == Compression::fast) {
    state.stream.end_of_stream = 1;
    state.stream_through({state.output.get(), 0});
    return {state.output.get(), state.stream.total_out};
  }
  if (!state.thorough) state.thorough.reset(libdeflate_alloc_compressor(10));
  if (!state.thorough) throw std::bad_alloc();
  const std::size_t size = libdeflate_zlib_compress(state.thorough.get(), state.gathered.data(), state.gathered.size(),
                                                    state.output.get(), state.capacity);
  if (size == 0) throw machine_fault("libdeflate failed to compress");
  return {state.output.get(), size};
}

}  // namespace offstage::image

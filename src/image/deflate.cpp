#include "image/deflate.hpp"

#include <isa-l/igzip_lib.h>
#include <libdeflate.h>

#include <algorithm>
#include <array>
#include <initializer_list>
#include <new>

#include "base/error.hpp"
#include "image/huffman.hpp"

namespace offstage::image {
namespace {

/// Room for a strip that grows. Pages that are never written cost nothing.
std::size_t room_for(std::size_t size) { return 2 * size + 4096; }

class WholeDeflater {
 public:
  explicit WholeDeflater(int level) : level_(level) {}

  /// A whole zlib stream. Returns its end.
  std::uint8_t* write(ByteView bytes, std::uint8_t* out) {
    if (!compressor_) compressor_.reset(libdeflate_alloc_compressor(level_));
    if (!compressor_) throw std::bad_alloc();
    const std::size_t size =
        libdeflate_zlib_compress(compressor_.get(), bytes.data(), bytes.size(), out, room_for(bytes.size()));
    if (size == 0) throw machine_fault("libdeflate failed to compress");
    return out + size;
  }

 private:
  int level_;
  std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)> compressor_{nullptr,
                                                                                       libdeflate_free_compressor};
};

/// Compresses each strip alone: through ISA-L where it has repeats, and through a plain Huffman code where it has not.
class StripDeflater {
 public:
  /// Writes deflate blocks that are not the last and that end on a whole byte, and returns their end.
  std::uint8_t* write(ByteView strip, std::uint8_t* out) {
    constexpr std::size_t trial_bytes = std::size_t{16} * 1024;
    // A Huffman code spends a bit on each byte at least. With this much flat colour, runs will beat it.
    constexpr double least_bits = 1.5;
    constexpr double slack = 1.1;
    if (strip.size() < 4 * trial_bytes || mostly_zeros(strip)) return search(strip, out);
    const HuffmanCode code(strip);
    if (code.bits_per_byte() < least_bits) return search(strip, out);
    const ByteView trial = strip.subspan((strip.size() - trial_bytes) / 2, trial_bytes);
    const double searched_bits = 8.0 * static_cast<double>(search(trial, out) - out) / trial_bytes;
    const double plain_bits = std::max(code.bits_per_byte(), HuffmanCode(trial).bits_per_byte());
    return plain_bits <= slack * searched_bits ? code.write(strip, out) : search(strip, out);
  }

 private:
  static bool mostly_zeros(ByteView strip) {
    constexpr std::size_t step = 251;
    std::size_t zeros = 0;
    for (std::size_t i = 0; i < strip.size(); i += step) zeros += strip[i] == 0 ? 1 : 0;
    return zeros * step > strip.size() * 2 / 3;
  }

  /// With no history, ISA-L 2.30 hashes the address of its own state in place of the third byte, and one run in some
  /// thousands gets other bytes. So the first byte is stored as it is, and is the history of the rest.
  std::uint8_t* search(ByteView bytes, std::uint8_t* out) {
    if (bytes.empty()) return out;
    std::array<std::uint8_t, 6> stored_block{0x00, 0x01, 0x00, 0xFE, 0xFF, bytes.front()};
    out = std::copy(stored_block.begin(), stored_block.end(), out);
    bytes = bytes.subspan(1);
    isal_deflate_init(&stream_);
    stream_.level = 1;
    stream_.level_buf = memory_.data();
    stream_.level_buf_size = static_cast<std::uint32_t>(memory_.size());
    stream_.flush = FULL_FLUSH;
    // ISA-L only reads its input.
    stream_.next_in = const_cast<std::uint8_t*>(bytes.data());  // NOLINT(*-const-cast)
    stream_.avail_in = static_cast<std::uint32_t>(bytes.size());
    stream_.next_out = out;
    stream_.avail_out = static_cast<std::uint32_t>(room_for(bytes.size()));
    if (isal_deflate_set_dict(&stream_, &stored_block.back(), 1) != COMP_OK || isal_deflate(&stream_) != COMP_OK ||
        stream_.avail_in > 0 || stream_.avail_out == 0) {
      throw machine_fault("ISA-L failed to compress");
    }
    return stream_.next_out;
  }

  isal_zstream stream_{};
  Bytes memory_ = Bytes(ISAL_DEF_LVL1_DEFAULT);
};

}  // namespace

struct Deflater::State {
  Effort effort = Effort::quick;
  std::unique_ptr<std::uint8_t[]> output;
  std::size_t capacity = 0;
  std::uint8_t* end = nullptr;

  StripDeflater quick;
  std::uint32_t checksum = 1;

  WholeDeflater moderate{4};
  WholeDeflater thorough{10};
  Bytes gathered;  ///< libdeflate takes its input whole.

  void put(std::initializer_list<std::uint8_t> bytes) { end = std::copy(bytes.begin(), bytes.end(), end); }
};

Deflater::Deflater() : state_(std::make_unique<State>()) {}
Deflater::~Deflater() = default;

void Deflater::start(std::size_t size, Effort effort) {
  State& state = *state_;
  const std::size_t room = room_for(size) + room_for(size / 1024);
  if (room > state.capacity) {
    state.output = std::make_unique_for_overwrite<std::uint8_t[]>(room);
    state.capacity = room;
  }
  state.effort = effort;
  state.end = state.output.get();
  if (effort != Effort::quick) {
    state.gathered.clear();
    state.gathered.reserve(size);
  } else {
    state.put({0x78, 0x01});  // The zlib header.
    state.checksum = 1;
  }
}

void Deflater::add(ByteView bytes) {
  State& state = *state_;
  if (state.effort != Effort::quick) {
    state.gathered.insert(state.gathered.end(), bytes.begin(), bytes.end());
  } else {
    state.checksum = libdeflate_adler32(state.checksum, bytes.data(), bytes.size());
    state.end = state.quick.write(bytes, state.end);
  }
}

ByteView Deflater::finish() {
  State& state = *state_;
  if (state.effort != Effort::quick) {
    state.end = (state.effort == Effort::moderate ? state.moderate : state.thorough).write(state.gathered, state.end);
  } else {
    state.put({0x03, 0x00});  // An empty last block.
    for (int shift = 24; shift >= 0; shift -= 8) state.put({static_cast<std::uint8_t>(state.checksum >> shift)});
  }
  return {state.output.get(), state.end};
}

}  // namespace offstage::image

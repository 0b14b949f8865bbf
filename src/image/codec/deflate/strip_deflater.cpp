#include "image/codec/deflate/strip_deflater.hpp"

#include <isa-l/igzip_lib.h>
#include <libdeflate.h>

#include <algorithm>
#include <array>

#include "base/error.hpp"
#include "image/codec/deflate/huffman.hpp"
#include "image/codec/deflate/sparse_deflater.hpp"

namespace offstage::image {

class StripDeflater::State {
 public:
  /// The result is valid until the next call.
  ByteView deflate(ByteView plain) {
    if (room_for(plain.size()) > capacity_) {
      capacity_ = room_for(plain.size());
      room_ = std::make_unique_for_overwrite<std::uint8_t[]>(capacity_);
    }
    return {room_.get(), write(plain, room_.get())};
  }

 private:
  /// Room for a strip that grows. Pages that are never written cost nothing.
  static std::size_t room_for(std::size_t size) { return 2 * size + 4096; }

  static double share_of_zeros(ByteView plain) {
    constexpr std::size_t step = 251;
    double zeros = 0;
    for (std::size_t i = 0; i < plain.size(); i += step) zeros += plain[i] == 0 ? 1 : 0;
    return zeros * step / static_cast<double>(plain.size() + step);
  }

  std::uint8_t* write(ByteView plain, std::uint8_t* out) {
    const double zeros = share_of_zeros(plain);
    if (zeros > 0.85) return sparse_.write(plain, out);
    if (zeros < 2.0 / 3) {
      if (std::uint8_t* const end = write_if_grain(plain, out); end != nullptr) return end;
    }
    std::uint8_t* const end = search(plain, out);
    // Of a strip that is nearly all repeats, ISA-L leaves two fifths more than a better search does.
    return static_cast<std::size_t>(end - out) < plain.size() / 12 ? sparse_.write(plain, out) : end;
  }

  /// Null unless a plain Huffman code does about as well as a search.
  std::uint8_t* write_if_grain(ByteView plain, std::uint8_t* out) {
    constexpr std::size_t trial_bytes = std::size_t{16} * 1024;
    // A Huffman code spends a bit on each byte at least. With this much flat colour, runs will beat it.
    constexpr double min_bits = 1.5;
    constexpr double slack = 1.1;
    if (plain.size() < 4 * trial_bytes) return nullptr;
    const HuffmanCode code(plain);
    if (code.bits_per_byte() < min_bits) return nullptr;
    const ByteView trial = plain.subspan((plain.size() - trial_bytes) / 2, trial_bytes);
    const double searched_bits = 8.0 * static_cast<double>(search(trial, out) - out) / trial_bytes;
    const double plain_bits = std::max(code.bits_per_byte(), HuffmanCode(trial).bits_per_byte());
    return plain_bits <= slack * searched_bits ? code.write(plain, out) : nullptr;
  }

  /// With no history, ISA-L 2.30 hashes the address of its own state in place of the third byte, and one run in some
  /// thousands gets other bytes. So the first byte is stored as it is, and is the history of the rest.
  std::uint8_t* search(ByteView bytes, std::uint8_t* out) {
    if (bytes.empty()) return out;
    std::array<std::uint8_t, 6> stored_block{0x00, 0x01, 0x00, 0xFE, 0xFF, bytes.front()};
    out = std::copy(stored_block.begin(), stored_block.end(), out);
    bytes = bytes.subspan(1);
    memory_.resize(ISAL_DEF_LVL1_DEFAULT);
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
  Bytes memory_;
  SparseDeflater sparse_;
  std::unique_ptr<std::uint8_t[]> room_;
  std::size_t capacity_ = 0;
};

StripDeflater::StripDeflater() = default;
StripDeflater::StripDeflater(StripDeflater&&) noexcept = default;
StripDeflater& StripDeflater::operator=(StripDeflater&&) noexcept = default;
StripDeflater::~StripDeflater() = default;

void StripDeflater::deflate(ByteView plain, DeflatedStrip& strip) {
  if (!state_) state_ = std::make_unique<State>();
  const ByteView blocks = state_->deflate(plain);
  // Some to spare, so that a slightly larger strip does not allocate.
  if (strip.blocks.capacity() < blocks.size()) strip.blocks.reserve(blocks.size() + blocks.size() / 4);
  strip.blocks.assign(blocks.begin(), blocks.end());
  strip.plain_size = plain.size();
  strip.checksum = libdeflate_adler32(1, plain.data(), plain.size());
}

StripStream::StripStream(Bytes& bytes) : bytes_(bytes) { bytes.assign({0x78, 0x01}); }

void StripStream::add(const DeflatedStrip& strip) {
  bytes_.insert(bytes_.end(), strip.blocks.begin(), strip.blocks.end());
  // The low half is 1 and the sum of the bytes. The high half is the sum of the low halves after each byte.
  constexpr std::uint64_t modulus = 65'521;
  const std::uint64_t sum_before = (checksum_ & 0xFFFFU) + modulus - 1;
  const std::uint64_t low = sum_before + (strip.checksum & 0xFFFFU);
  const std::uint64_t high = (checksum_ >> 16U) + (strip.checksum >> 16U) + sum_before * (strip.plain_size % modulus);
  checksum_ = static_cast<std::uint32_t>(high % modulus << 16U | low % modulus);
}

ByteView StripStream::finish() {
  bytes_.insert(bytes_.end(), {0x03, 0x00});  // An empty last block.
  for (int shift = 24; shift >= 0; shift -= 8) bytes_.push_back(static_cast<std::uint8_t>(checksum_ >> shift));
  return bytes_;
}

}  // namespace offstage::image

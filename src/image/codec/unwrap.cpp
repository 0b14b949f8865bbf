#include "image/codec/unwrap.hpp"

#include <isa-l/igzip_lib.h>

#include <algorithm>
#include <memory>
#include <utility>

#include "image/codec/reading.hpp"

namespace offstage::image {
namespace {

using CczKey = std::array<std::uint32_t, 4>;
using CczPad = std::array<std::uint32_t, 1024>;

constexpr std::size_t ccz_header_bytes = 16;

bool is_gzip(ByteView head) { return as_text(head).starts_with("\x1f\x8b"); }
bool is_encrypted_ccz(ByteView head) { return as_text(head).starts_with("CCZp"); }
bool is_ccz(ByteView head) { return as_text(head).starts_with("CCZ!") || is_encrypted_ccz(head); }
bool is_zlib(ByteView head) { return head.size() >= 2 && (head[0] & 0x8F) == 8 && big_endian(head.first(2)) % 31 == 0; }

/// More than this is first inflated only to be measured, so that what passes the limit never takes the memory.
constexpr std::size_t max_unmeasured_bytes = std::size_t{128} << 20U;

/// Gathers what one or more deflate streams hold. Past `max_kept` bytes, it only counts them.
class Inflation {
 public:
  Inflation(std::string_view format, std::size_t expected, std::size_t max_kept, std::size_t max)
      : format_(format), max_kept_(max_kept), max_(max), bytes_(std::min(expected, max_kept) + 1) {}

  /// Inflates the stream at the start of `input`, and returns what follows it. It stops once there is too much.
  ByteView add(ByteView input, std::uint32_t wrapper) {
    isal_inflate_init(state_.get());
    state_->crc_flag = wrapper;
    state_->next_in = const_cast<std::uint8_t*>(input.data());  // NOLINT(*-const-cast): ISA-L only reads it.
    state_->avail_in = static_cast<std::uint32_t>(input.size());
    while (state_->block_state != ISAL_BLOCK_FINISH && !overflows()) inflate_some();
    return input.last(state_->avail_in);
  }

  std::size_t size() const { return dropped_ + filled_; }
  bool overflows() const { return size() > max_; }
  bool has_kept_all() const { return dropped_ == 0; }

  Bytes take() {
    bytes_.resize(filled_);
    return std::move(bytes_);
  }

 private:
  void inflate_some() {
    if (filled_ > max_kept_) dropped_ += std::exchange(filled_, 0);
    if (filled_ == bytes_.size()) bytes_.resize(2 * filled_ < max_kept_ ? 2 * filled_ : max_kept_ + 1);
    state_->next_out = &bytes_[filled_];
    state_->avail_out = static_cast<std::uint32_t>(bytes_.size() - filled_);
    const int status = isal_inflate(state_.get());
    filled_ = bytes_.size() - state_->avail_out;
    if (status == ISAL_INCORRECT_CHECKSUM) throw damaged(format_, "its checksum or its size disagrees with its data");
    if (status < 0 || status == ISAL_NEED_DICT) throw damaged(format_, "its compressed data is corrupt");
    if (state_->block_state != ISAL_BLOCK_FINISH && state_->avail_out > 0) throw cut_off(format_);
  }

  std::string_view format_;
  std::size_t max_kept_;
  std::size_t max_;
  Bytes bytes_;
  std::size_t filled_ = 0;
  std::size_t dropped_ = 0;
  std::unique_ptr<inflate_state> state_ = std::make_unique<inflate_state>();
};

/// `fill` gives an Inflation its streams, and throws if their size is wrong.
template <class Fill>
Bytes inflate(std::string_view format, std::size_t expected, std::size_t max, const Fill& fill) {
  Inflation inflation(format, expected, std::min(max, max_unmeasured_bytes), max);
  fill(inflation);
  if (!inflation.has_kept_all()) {
    inflation = Inflation(format, inflation.size(), inflation.size(), max);
    fill(inflation);
  }
  return inflation.take();
}

/// gzip states its size in its last bytes, which in a cut-off file are anything at all, so that is only a guess.
Bytes inflate_stream(ByteView file, std::size_t max_bytes) {
  const bool gzip = is_gzip(file);
  const std::string_view format = gzip ? "gzip" : "zlib";
  const std::size_t stated = gzip && file.size() > 4 ? little_endian(file.last(4)) : 0;
  const bool is_credible = stated > 0 && stated <= file.size() * max_deflate_ratio;
  if (is_credible && stated > max_bytes) {
    throw bad_input("the gzip file is cut off, or inflates to {} bytes, over the limit of {}", stated, max_bytes);
  }
  return inflate(format, is_credible ? stated : file.size(), max_bytes, [&](Inflation& inflation) {
    ByteView rest = inflation.add(file, gzip ? ISAL_GZIP : ISAL_ZLIB);
    while (gzip && is_gzip(rest) && !inflation.overflows()) rest = inflation.add(rest, ISAL_GZIP);
    if (inflation.overflows()) {
      throw bad_input("the {} file inflates to more than the limit of {} bytes", format, max_bytes);
    }
  });
}

/// Six rounds of XXTEA over zeros.
CczPad ccz_pad(const CczKey& key) {
  CczPad pad{};
  std::uint32_t sum = 0;
  std::uint32_t z = 0;
  for (int round = 0; round < 6; ++round) {
    sum += 0x9E3779B9;
    for (std::size_t p = 0; p < pad.size(); ++p) {
      const std::uint32_t y = pad[(p + 1) % pad.size()];
      pad[p] += ((z >> 5 ^ y << 2) + (y >> 3 ^ z << 4)) ^ ((sum ^ y) + (key[(p ^ sum >> 2) & 3] ^ z));
      z = pad[p];
    }
  }
  return pad;
}

/// From the stated size on, the first 512 words are encrypted, and then every 64th.
Bytes decrypted_ccz(ByteView file, const std::optional<CczKey>& key) {
  if (!key) throw bad_input("the CCZ file is encrypted; give its key with --ccz-key");
  constexpr std::size_t summed_words = 128;
  const CczPad pad = ccz_pad(*key);
  Bytes plain(file.begin(), file.end());
  const std::span<std::uint8_t> words = std::span(plain).subspan(12);
  std::uint32_t checksum = 0;
  for (std::size_t i = 0, used = 0; i < words.size() / 4; i += i < 512 ? 1 : 64, ++used) {
    const std::span<std::uint8_t> word = words.subspan(4 * i, 4);
    for (std::size_t byte = 0; byte < 4; ++byte) word[byte] ^= pad[used % pad.size()] >> (8 * byte) & 0xFF;
    if (i < summed_words) checksum ^= little_endian(word);
  }
  if (checksum != big_endian(file.subspan(8, 4))) {
    throw bad_input("the key given with --ccz-key is not this CCZ file's{}",
                    words.size() / 4 < summed_words ? ", or the file is cut off" : "");
  }
  return plain;
}

Bytes inflate_ccz(ByteView file) {
  const std::size_t stated = big_endian(file.subspan(12, 4));
  if (stated > limits::inflated_bytes) {
    throw bad_input("the CCZ file inflates to {} bytes, over the limit of {}", stated, limits::inflated_bytes);
  }
  return inflate("CCZ", std::min(stated, file.size() * max_deflate_ratio), stated, [&](Inflation& inflation) {
    inflation.add(file.subspan(ccz_header_bytes), ISAL_ZLIB);
    if (inflation.size() == stated) return;
    throw damaged("CCZ", fmt::format("it states a size of {} bytes, but holds {}", stated,
                                     inflation.overflows() ? "more" : std::to_string(inflation.size())));
  });
}

Bytes unwrap_ccz(ByteView file, const std::optional<CczKey>& key) {
  if (file.size() < ccz_header_bytes) throw cut_off("CCZ");
  if (const std::uint32_t method = big_endian(file.subspan(4, 2)); method != 0) {
    throw bad_input("the CCZ file's compression method, {}, is not supported; only zlib is", method);
  }
  if (const std::uint32_t version = big_endian(file.subspan(6, 2)); version > 2) {
    throw bad_input("CCZ version {} is not supported", version);
  }
  return is_encrypted_ccz(file) ? inflate_ccz(decrypted_ccz(file, key)) : inflate_ccz(file);
}

}  // namespace

bool is_wrapped(ByteView head) { return is_gzip(head) || is_ccz(head); }

Bytes unwrap(ByteView file, const DecodeOptions& options, std::size_t max_bytes) {
  if (is_ccz(file)) return unwrap_ccz(file, options.ccz_key);
  if (is_gzip(file) || is_zlib(file)) return inflate_stream(file, max_bytes);
  return {file.begin(), file.end()};
}

Bytes inflated_start(ByteView head, std::size_t count) {
  if (!is_gzip(head)) return {};
  Bytes start(count);
  const auto state = std::make_unique<inflate_state>();
  isal_inflate_init(state.get());
  state->crc_flag = ISAL_GZIP;
  state->next_in = const_cast<std::uint8_t*>(head.data());  // NOLINT(*-const-cast): ISA-L only reads it.
  state->avail_in = static_cast<std::uint32_t>(head.size());
  state->next_out = start.data();
  state->avail_out = static_cast<std::uint32_t>(count);
  isal_inflate(state.get());
  start.resize(count - state->avail_out);
  return start;
}

}  // namespace offstage::image

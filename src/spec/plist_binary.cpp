#include "spec/plist_binary.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "base/error.hpp"
#include "base/limits.hpp"
#include "base/strings/base64.hpp"
#include "base/strings/unicode.hpp"

namespace offstage::spec {
namespace {

[[noreturn]] void refuse_binary(std::string_view cause) {
  throw bad_input("the binary property list is cut off or damaged: {}", cause);
}

/// Of more than eight bytes, the last eight.
std::uint64_t big_endian(ByteView bytes) {
  std::uint64_t number = 0;
  for (const std::uint8_t byte : bytes) number = number << 8U | byte;
  return number;
}

std::string from_utf16(ByteView units) {
  std::string marked = "\xFE\xFF";
  marked += as_text(units);
  return decode_text(as_bytes(marked));
}

Value real_of(ByteView bytes) {
  if (bytes.size() != 4 && bytes.size() != 8) refuse_binary("a real number has neither 4 nor 8 bytes");
  const std::uint64_t bits = big_endian(bytes);
  const double number =
      bytes.size() == 4 ? std::bit_cast<float>(static_cast<std::uint32_t>(bits)) : std::bit_cast<double>(bits);
  // As in XML, it fails only where it is needed as a number.
  return std::isfinite(number) ? Value(number) : Value(fmt::format("{}", number));
}

/// Objects refer to each other by number, so a small file can hold a cycle or stand for a huge tree. The tree is
/// weighed, in time that follows the file's size, before it is built.
class BinaryPlistReader {
 public:
  explicit BinaryPlistReader(ByteView bytes) : bytes_(bytes) {
    constexpr std::size_t header_size = 8;
    constexpr std::size_t trailer_size = 32;
    if (bytes.size() < header_size + trailer_size) refuse_binary("it has no trailer");
    if (!as_text(bytes).starts_with("bplist0")) throw bad_input("only version 0 of binary property lists is supported");
    const ByteView trailer = bytes.last(trailer_size);
    bytes_ = bytes.first(bytes.size() - trailer_size);
    offset_size_ = trailer[6];
    reference_size_ = trailer[7];
    if (offset_size_ == 0 || offset_size_ > 8 || reference_size_ == 0 || reference_size_ > 8)
      refuse_binary("it has no trailer");
    const std::uint64_t objects = big_endian(trailer.subspan(8, 8));
    top_ = big_endian(trailer.subspan(16, 8));
    offsets_ = part(big_endian(trailer.last(8)), objects, offset_size_);
    if (std::cmp_greater(objects, limits::values))
      throw bad_input("{} values are more than the limit of {}", objects, limits::values);
    weights_.resize(objects);
  }

  Value read() {
    weigh(top_, 0);
    return build(top_);
  }

 private:
  /// The high four bits of an object's first byte.
  enum class Type : std::uint8_t {
    simple = 0,
    integer = 1,
    real = 2,
    date = 3,
    data = 4,
    ascii = 5,
    utf16 = 6,
    uid = 8,
    array = 10,
    set = 12,
    dictionary = 13
  };
  struct Object {
    Type type;
    unsigned detail;  ///< The low four bits.
    ByteView body;

    bool is_container() const { return type >= Type::array; }
  };
  struct Weight {
    std::int64_t values = 0;  ///< 0 until it is known.
    std::size_t bytes = 0;
    int levels = 0;
    bool is_open = false;
  };

  ByteView part(std::uint64_t start, std::uint64_t count, std::size_t item_size) const {
    if (start > bytes_.size() || count > (bytes_.size() - start) / item_size) refuse_binary("a part lies past its end");
    return bytes_.subspan(start, count * item_size);
  }

  /// The items that follow the first byte at `at`. A count of 15 or more is an integer object of its own.
  ByteView counted(std::uint64_t at, std::size_t item_size) const {
    const unsigned count = bytes_[at] & 15U;
    if (count < 15) return part(at + 1, count, item_size);
    const ByteView long_count = part(at + 2, 1U << (part(at + 1, 1, 1)[0] & 3U), 1);
    return part(at + 2 + long_count.size(), big_endian(long_count), item_size);
  }

  Object object(std::uint64_t number) const {
    const std::uint64_t at = big_endian(offsets_.subspan(number * offset_size_, offset_size_));
    const unsigned marker = part(at, 1, 1)[0];
    const auto type = static_cast<Type>(marker >> 4U);
    const unsigned detail = marker & 15U;
    switch (type) {
      case Type::simple: return {type, detail, {}};
      case Type::integer:
      case Type::real:
      case Type::date: return {type, detail, part(at + 1, 1U << detail, 1)};
      case Type::uid: return {type, detail, part(at + 1, detail + 1, 1)};
      case Type::data:
      case Type::ascii: return {type, detail, counted(at, 1)};
      case Type::utf16: return {type, detail, counted(at, 2)};
      case Type::array:
      case Type::set: return {type, detail, counted(at, reference_size_)};
      case Type::dictionary: return {type, detail, counted(at, 2 * reference_size_)};
    }
    refuse_binary("a value is of no known type");
  }

  std::size_t references_in(const Object& container) const { return container.body.size() / reference_size_; }
  std::uint64_t reference(const Object& container, std::size_t index) const {
    return big_endian(container.body.subspan(index * reference_size_, reference_size_));
  }

  Weight weigh(std::uint64_t number, int depth) {
    if (number >= weights_.size()) refuse_binary("it refers to a value that it does not have");
    Weight& weight = weights_[number];
    if (weight.is_open) refuse_binary("a value contains itself");
    if (weight.values == 0) {
      const Object found = object(number);
      weight = {.values = 1, .bytes = found.body.size(), .levels = found.is_container() ? 1 : 0, .is_open = true};
      for (std::size_t i = 0; found.is_container() && depth < limits::nesting && i < references_in(found); ++i)
        add(weight, weigh(reference(found, i), depth + 1));
      weight.is_open = false;
    }
    if (depth + weight.levels > limits::nesting)
      throw bad_input("nested deeper than the limit of {} levels", limits::nesting);
    return weight;
  }

  static void add(Weight& whole, const Weight& item) {
    whole.values += item.values;
    whole.bytes += item.bytes;
    whole.levels = std::max(whole.levels, item.levels + 1);
    if (whole.values > limits::values) throw bad_input("more values than the limit of {}", limits::values);
    if (whole.bytes > limits::inflated_bytes)
      throw bad_input("its values take more than the limit of {} bytes", limits::inflated_bytes);
  }

  Value build(std::uint64_t number) {
    const Offset offset = next_offset_++;
    Value value = value_of(object(number));
    value.set_offset(offset);
    return value;
  }

  Value value_of(const Object& found) {
    switch (found.type) {
      case Type::simple: return found.detail == 8 || found.detail == 9 ? Value(found.detail == 9) : Value();
      case Type::integer:
      case Type::uid:
        // Only integers of eight bytes have a sign.
        return found.body.size() == 8 ? Value(static_cast<std::int64_t>(big_endian(found.body)))
                                      : Value(big_endian(found.body));
      case Type::real:
      case Type::date: return real_of(found.body);
      case Type::data: return to_base64(found.body);
      case Type::ascii: return as_text(found.body);
      case Type::utf16: return from_utf16(found.body);
      case Type::dictionary: return dictionary(found);
      case Type::array:
      case Type::set: break;
    }
    std::vector<Value> items(references_in(found));
    for (std::size_t i = 0; i < items.size(); ++i) items[i] = build(reference(found, i));
    return Value::array(std::move(items));
  }

  /// All its keys come before all its values.
  Value dictionary(const Object& found) {
    std::vector<Member> members(references_in(found) / 2);
    for (std::size_t i = 0; i < members.size(); ++i) {
      const Value key = build(reference(found, i));
      if (!key.is_string()) refuse_binary("a key is not a string");
      members[i] = {key.string(), build(reference(found, members.size() + i)), key.offset()};
    }
    return Value::object(std::move(members));
  }

  ByteView bytes_;  ///< Without the trailer.
  ByteView offsets_;
  std::size_t offset_size_ = 0;
  std::size_t reference_size_ = 0;
  std::uint64_t top_ = 0;
  std::vector<Weight> weights_;
  Offset next_offset_ = 0;
};

}  // namespace

Value read_binary_plist(ByteView bytes) { return BinaryPlistReader(bytes).read(); }

}  // namespace offstage::spec

#include "golden/record/values.hpp"

#include <algorithm>
#include <bit>

#include "base/error.hpp"
#include "spec/json.hpp"

namespace offstage::golden {
namespace {

constexpr std::size_t kept_bytes = 200;
constexpr std::size_t fingerprint_digits = 8;

/// The start of the character that holds a byte.
std::size_t character_start(std::string_view text, std::size_t at) {
  constexpr std::size_t max_following = 3;
  const std::size_t earliest = at - std::min(at, max_following);
  while (at > earliest && at < text.size() && (static_cast<unsigned char>(text[at]) & 0xC0U) == 0x80U) --at;
  return at;
}

}  // namespace

std::string cut_after(std::string_view text, std::size_t bytes) {
  return text.size() <= bytes ? std::string(text) : std::string(text.substr(0, character_start(text, bytes))) + "...";
}

Fingerprint fingerprint_of(const Digest& digest) { return static_cast<Fingerprint>(digest.low); }
Fingerprint fingerprint_of(std::string_view text) { return fingerprint_of(Digest::of(as_bytes(text))); }
std::string hex_of(Fingerprint fingerprint) { return fmt::format("{:08x}", fingerprint); }

std::vector<const spec::Member*> sorted_members(const spec::Value& object) {
  std::vector<const spec::Member*> members;
  for (const spec::Member& member : object.members()) members.push_back(&member);
  std::ranges::sort(members, {}, &spec::Member::key);
  return members;
}

std::string spelling_of(const spec::Value& value) {
  if (value.is_null()) return "z";
  if (value.is_boolean()) return value.boolean() ? "t" : "f";
  if (value.is_number()) return fmt::format("n{:016x}", std::bit_cast<std::uint64_t>(value.number() + 0.0));
  if (value.is_string()) return fmt::format("s{}:{}", value.string().size(), value.string());
  std::string text = value.is_array() ? "[" : "{";
  for (const spec::Value& item : value.items()) text += spelling_of(item);
  for (const spec::Member* member : sorted_members(value))
    text += spelling_of(member->key) + spelling_of(member->value);
  return text + (value.is_array() ? ']' : '}');
}

spec::Value kept(const spec::Value& value) {
  const std::string text = value.is_string() ? value.string() : spec::write_json(value);
  if (text.size() <= kept_bytes) return value;
  return cut_after(text, kept_bytes) + hex_of(fingerprint_of(spelling_of(value)));
}

spec::Value kept_members(const spec::Value& object) {
  std::vector<spec::Member> members;
  for (const spec::Member* member : sorted_members(object)) members.push_back({member->key, kept(member->value)});
  return spec::Value::object(std::move(members));
}

bool is_cut_short(const spec::Value& kept_value) {
  return kept_value.is_string() && kept_value.string().size() > kept_bytes;
}

std::string json_of_kept(const spec::Value* kept_value) {
  if (kept_value == nullptr) return "null";
  if (!is_cut_short(*kept_value)) return spec::write_json(*kept_value);
  const std::string& text = kept_value->string();
  return spec::write_json(text.substr(0, text.size() - fingerprint_digits));
}

std::pair<std::string, std::string> contrast(std::string_view from, std::string_view to) {
  constexpr std::size_t shown = 56;
  constexpr std::size_t context = 16;
  const auto alike = static_cast<std::size_t>(std::ranges::mismatch(from, to).in1 - from.begin());
  const bool skips = std::max(from.size(), to.size()) > shown && alike > 2 * context;
  const std::size_t start = skips ? character_start(from, alike - context) : 0;
  const auto part = [&](std::string_view text) { return (skips ? "..." : "") + cut_after(text.substr(start), shown); };
  return {part(from), part(to)};
}

}  // namespace offstage::golden

#pragma once

#include <functional>
#include <memory>
#include <utility>

#include "animation/packing.hpp"
#include "animation/track.hpp"
#include "spec/codec.hpp"

namespace offstage::animation {

/// A track, and the range that its values are held to.
struct Motion {
  std::shared_ptr<const Track> track;
  spec::Range range;
};

/// A value of a scene, which may change with time.
template <class T>
class Animated {
 public:
  Animated() = default;
  Animated(T value) : value_(value) {}  // NOLINT(google-explicit-constructor): a constant is the usual case.
  explicit Animated(Motion motion) : motion_(std::make_shared<const Motion>(std::move(motion))) { value_ = at({}); }

  bool is_constant() const { return motion_ == nullptr; }
  /// The value if it is constant, else one that it has at the start.
  const T& initial() const { return value_; }

  T at(const Instant& when) const {
    return motion_ ? Packing<T>::unpack(motion_->track->at(when).data(), motion_->range) : value_;
  }

  /// From time 0: how far a speed has carried.
  T integral(const Instant& when) const {
    const Components sum = motion_ ? motion_->track->integral(when) : Packing<T>::pack(value_) * when.seconds;
    return Packing<T>::unpack(sum.data(), {.min = -HUGE_VAL, .max = HUGE_VAL});
  }

 private:
  T value_{};
  std::shared_ptr<const Motion> motion_;
};

/// What the code that reads tracks needs to know of a type.
struct Animatable {
  /// Reads a constant.
  Components (*read)(spec::Reader&, const spec::Value&, const spec::Range&);
  std::size_t width;
  bool jumps = false;                          ///< It has no values in between.
  const Animatable* element = nullptr;         ///< Of a list.
  const spec::Range* element_range = nullptr;  ///< Where the type has its own.
};

template <class T>
const Animatable& animatable() {
  static const Animatable type = [] {
    Animatable made{[](spec::Reader& reader, const spec::Value& value, const spec::Range& range) {
                      T constant{};
                      spec::read(reader, value, constant, range);
                      return Packing<T>::pack(constant);
                    },
                    Packing<T>::width};
    if constexpr (requires { Packing<T>::jumps; }) made.jumps = Packing<T>::jumps;
    if constexpr (requires { typename Packing<T>::Element; })
      made.element = &animatable<typename Packing<T>::Element>();
    if constexpr (requires { Packing<T>::element_range; }) made.element_range = &Packing<T>::element_range;
    return made;
  }();
  return type;
}

/// Whether `value` is written as something that changes, whole or in one of its elements.
bool is_animation(const spec::Value& value);
/// Null if it fails.
std::shared_ptr<const Track> read_track(spec::Reader& reader, const spec::Value& value, const spec::Range& range,
                                        const Animatable& type);
spec::Form animated_form(spec::Schema& schema, const spec::Form& constant);

/// A list of `min` to `max` items, written as such or as a track whose values are whole lists. For the latter,
/// `read` is given a list with a track for each item. It is not called if the shape is wrong.
void read_animated_list(spec::Reader& reader, const spec::Value& value, std::size_t min, std::size_t max,
                        const std::function<void(const spec::Value& list)>& read);

template <class T>
spec::Form animated_list_form(spec::Schema& schema, const spec::Range& range, std::size_t min, std::size_t max) {
  const spec::Form constant = spec::Codec<T>::form(schema, range);
  const spec::Form by_item = spec::list_form(animated_form(schema, constant), min, max);
  return {spec::either(by_item, animated_form(schema, spec::list_form(constant, min, max))).schema, by_item.words};
}

}  // namespace offstage::animation

namespace offstage {

using animation::Animated;
using animation::Instant;

template <class T>
struct spec::Codec<Animated<T>> {
  static void read(Reader& reader, const Value& value, const Range& range, Animated<T>& result) {
    if (!animation::is_animation(value)) {
      T constant = result.initial();
      Codec<T>::read(reader, value, range, constant);
      result = constant;
    } else if (auto track = animation::read_track(reader, value, range, animation::animatable<T>())) {
      result = Animated<T>(animation::Motion{std::move(track), range});
    }
  }
  static Form form(Schema& schema, const Range& range) {
    return animation::animated_form(schema, Codec<T>::form(schema, range));
  }
  static Value write(const Animated<T>& value) { return spec::write(value.initial()); }
};

template <class T>
struct spec::Codec<std::vector<Animated<T>>> {
  static void read(Reader& reader, const Value& value, const Range& range, std::vector<Animated<T>>& result) {
    animation::read_animated_list(reader, value, range.min_items, SIZE_MAX, [&](const Value& list) {
      result.assign(list.items().size(), {});
      read_items<Animated<T>>(reader, list, range, result);
    });
  }
  static Form form(Schema& schema, Range range) {
    const std::size_t min = std::exchange(range.min_items, 0);
    return animation::animated_list_form<T>(schema, range, min, SIZE_MAX);
  }
};

template <class T, std::size_t count>
struct spec::Codec<std::array<Animated<T>, count>> {
  static void read(Reader& reader, const Value& value, const Range& range, std::array<Animated<T>, count>& result) {
    animation::read_animated_list(reader, value, count, count,
                                  [&](const Value& list) { read_items<Animated<T>>(reader, list, range, result); });
  }
  static Form form(Schema& schema, const Range& range) {
    return animation::animated_list_form<T>(schema, range, count, count);
  }
};

}  // namespace offstage

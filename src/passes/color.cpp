#include <array>

#include "passes/kinds.hpp"

namespace offstage::passes {
namespace {

using Matrix = draw::ColorMatrix;
constexpr std::size_t matrix_columns = 5;

/// Each of red, green and blue becomes `slope` × itself + `grey` × the pixel's luma + `lift`.
Matrix channel_mix(double slope, double grey, double lift) {
  constexpr std::array luma{0.213, 0.715, 0.072};
  Matrix matrix;
  for (std::size_t row = 0; row < luma.size(); ++row) {
    double* const weights = &matrix.rows[row * matrix_columns];
    for (std::size_t column = 0; column < luma.size(); ++column) weights[column] = grey * luma[column];
    weights[row] += slope;
    weights[4] = lift;
  }
  matrix.rows[3 * matrix_columns + 3] = 1;
  return matrix;
}

/// `first`, then `second`.
Matrix chained(const Matrix& first, const Matrix& second) {
  Matrix both;
  for (std::size_t i = 0; i < both.rows.size(); ++i) {
    const std::size_t column = i % matrix_columns;
    const double* const weights = &second.rows[i - column];
    both.rows[i] = column == 4 ? weights[4] : 0;
    for (std::size_t k = 0; k < 4; ++k) both.rows[i] += weights[k] * first.rows[k * matrix_columns + column];
  }
  return both;
}

struct ColorPass final : scene::Pass {
  Animated<double> brightness = 1;
  Animated<double> contrast = 1;
  Animated<double> saturation = 1;
  std::optional<std::array<Animated<double>, Matrix{}.rows.size()>> matrix;

  static const spec::FieldTable<ColorPass>& table() {
    static const spec::FieldTable<ColorPass> table(
        "Color pass", "CSS's three filters in this order, or SVG's colour matrix.",
        {spec::field<&ColorPass::brightness>("brightness", "0 is black").at_least(0),
         spec::field<&ColorPass::contrast>("contrast", "0 is flat grey").at_least(0),
         spec::field<&ColorPass::saturation>("saturation", "0 has no colour").at_least(0),
         spec::field<&ColorPass::matrix>("matrix", "Four rows of five, on straight colour from 0 to 1")});
    return table;
  }

  void finish(spec::Reader& reader, const spec::Value& value) override {
    for (const std::string_view key : {"brightness", "contrast", "saturation"}) {
      if (matrix && value.find(key) != nullptr) {
        reader.fail(value.place_of(key), R"("{}" cannot stand beside "matrix"; use two passes)", key);
      }
    }
  }

  void describe(const scene::PassSite& site, std::vector<draw::Pass>& passes) const override {
    if (matrix) {
      Matrix now;
      for (std::size_t i = 0; i < now.rows.size(); ++i) now.rows[i] = (*matrix)[i].at(site.when);
      passes.emplace_back(now);
      return;
    }
    // CSS clamps after each filter. Only an amount over 1 can leave the range, so the others join the next.
    bool may_join = false;
    const auto add = [&](double amount, const Matrix& filter) {
      if (amount == 1) return;
      if (may_join) {
        passes.back() = chained(std::get<Matrix>(passes.back()), filter);
      } else {
        passes.emplace_back(filter);
      }
      may_join = amount < 1;
    };
    const double bright = brightness.at(site.when);
    const double steep = contrast.at(site.when);
    const double vivid = saturation.at(site.when);
    add(bright, channel_mix(bright, 0, 0));
    add(steep, channel_mix(steep, 0, (1 - steep) / 2));
    add(vivid, channel_mix(vivid, 1 - vivid, 0));
  }
};

}  // namespace

scene::PassKind color_kind() { return scene::PassKind::of<ColorPass>("color"); }

}  // namespace offstage::passes

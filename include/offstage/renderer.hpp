#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "offstage/picture.hpp"
#include "offstage/scene.hpp"

namespace offstage {

/// What to draw. Each member is the flag of that name.
struct RenderOptions {
  std::int64_t frame = 0;
  double scale = 1;
  std::vector<std::string> nodes{};
  std::vector<std::string> exclude{};
  std::optional<std::string> texture{};
};

/// Which renderer and which GL to use, as `--backend`, `--device` and `--renderer` say it.
struct GlOptions {
  std::string backend = "auto";  ///< Or "egl" or "osmesa".
  std::string device{};          ///< "software", "gpu" or a number. Empty is software where there is one.
  std::string renderer{};        ///< "cpu" or "gl". Empty is "gl" if a back end or a device is named, and else "cpu".
};

/// Which GL is in use.
struct GlDriver {
  std::string backend;
  std::string renderer;
  std::string version;
  bool software = false;
  int largest_side = 0;
};

/// A renderer and its caches, started on first use and kept warm. It has threads of its own, which share each picture,
/// so it leaves the caller's GL context alone. Threads that share one take turns: give each its own to draw at the same
/// time.
class Renderer {
 public:
  Renderer() : Renderer(GlOptions{}) {}
  explicit Renderer(const GlOptions& options);

  /// The pixels that `offstage render` draws, whatever was drawn before.
  Picture render(const Scene& scene, const RenderOptions& options = {}) const;
  /// It starts GL, whichever renderer draws. With none, the Error says what to install.
  GlDriver driver() const;

 private:
  friend api::Access;
  struct State;
  explicit Renderer(const api::Handle<State>& state) : state_(state) {}
  api::Handle<State> state_;
};

}  // namespace offstage

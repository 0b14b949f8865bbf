#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "assets/atlas.hpp"
#include "base/error.hpp"
#include "base/io/standard_streams.hpp"
#include "jobs/inputs/folder_search.hpp"
#include "jobs/plan/frames.hpp"
#include "spec/document.hpp"

namespace offstage::jobs {

class Loader;
class Workers;

/// An `svg` is drawn as a scene is; where pictures are inputs, it is a `picture`. Only `check` takes a font.
enum class InputKind : std::uint8_t { scene, picture, atlas, emitter, map, shader, svg, font };

/// For a preview: which of an emitter's particles fill its picture. A map is then reduced smoothly, whatever its size.
enum class Framing : std::uint8_t { none, usual_frame, all_frames };

Framing framing_for(const FrameChoice& frames);

/// The folder beside inputs that holds their goldens. It is not searched.
inline constexpr std::string_view golden_folder = "golden";

/// A file that the user named, or that lies in a folder that they named.
struct Input {
  std::filesystem::path path;
  InputKind kind = InputKind::scene;
  bool is_named = true;
  std::string folder;         ///< Below the one that was named.
  assets::LoadedAtlas atlas;  ///< For an atlas.
  /// Holds those of the atlas in the cache, if there is room.
  std::vector<std::shared_ptr<const image::Pixels>> sheet_pixels;
  std::shared_ptr<const spec::Document> document;  ///< For a scene that is in no file.
  image::SharedPicture picture;                    ///< For a picture that is in no file.
  std::shared_ptr<const Bytes> picture_file;       ///< Its bytes.
  Framing framing = Framing::none;

  /// Whether its pictures are stored and not drawn, so that they are the same in every frame.
  bool is_still() const { return kind == InputKind::picture || kind == InputKind::atlas; }

  /// The file's name without its ending, and without the endings of known formats before that.
  std::string name() const;
  /// The folder that was searched for it, or else its own.
  std::filesystem::path top_folder() const;
  Place place() const { return {.file = input_label(path)}; }
};

struct InputSearch {
  std::vector<std::filesystem::path> operands;
  bool takes_pictures = false;
  bool gathers_materials = false;
  Framing framing = Framing::none;
  /// Files that the run reads for another purpose, such as its tables.
  std::vector<std::filesystem::path> not_inputs;
  SkipList skipped;
  /// Whether a file that cannot be read is a failure, and not only a warning.
  bool is_strict = false;
  /// Whether the sheets of atlases are decoded as they are found, which suits a run that will need them all.
  bool decodes_sheets = true;
  /// Where the goldens lie, if not beside their inputs.
  std::filesystem::path goldens;
};

struct FoundInputs {
  std::vector<Input> inputs;  ///< In the operands' order, and within a folder by name.
  /// Pictures, fonts and shaders that are no inputs, if the search gathers them.
  std::vector<Input> materials;
  std::vector<InputFailure> failures;
  std::vector<Diagnostic> warnings;
  std::vector<std::filesystem::path> passed_over;  ///< As in FolderContents.
  /// The user's own pictures among those, whose folders therefore hold sources.
  std::vector<std::filesystem::path> bystanders;

  /// Passes over a file that the user would expect to be used, with a warning or, if `is_strict`, a failure.
  void leave_out(const std::filesystem::path& file, std::string_view cause, bool is_strict);
};

/// Atlases are loaded, on the workers if there are several. A file that cannot be parsed is kept as a scene, so that
/// loading it says why.
FoundInputs find_inputs(const InputSearch& search, Loader& loader, Workers& workers);

/// One file that is not a picture. What would be a failure is thrown.
Input find_input(const std::filesystem::path& path, Loader& loader);

/// An atlas frame's name without its ending, if that is a picture's.
std::string_view sprite_name(std::string_view frame);

}  // namespace offstage::jobs
